"""From the checks that compiled code makes to errors that name the caller's arguments.

Those checks cost no Python, so a call pays for this only when one fails.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from .._errors import ExecutionError

FAILURES = (ExecutionError, MemoryError, TypeError, ValueError)

# What a check says, and the parameters that it may be about.
_CHECKS = (
    (r"segment \d", r".*_offsets_in"),
    (r"edge \d", r"d_levels"),
    (r"needs a .*range whose", r"(lower|upper)_level"),
    (r"has \d+ even bins", r"num_output_levels"),
    (r"out_count \d", r".*_num_(selected|runs).*"),
    (r"output \d+ overlaps", r"(?!.*_num_)d_(.+_)?out(_.+)?|d_histogram"),
)
_ABOUT_PARAMETER = re.compile(r"argument (\d+) of @\w+: ")
_ABOUT_SCRATCH = re.compile(r"scratch: |out of memory: (?=the scratch memory has)")


def explain(
    error: Exception, parameters: Sequence[str], find_owners: Callable[[], Mapping[int, str]]
) -> Exception:
    """`error` itself if it is not about an argument."""
    text = str(error)
    if prefix := _ABOUT_SCRATCH.search(text):
        kind = TypeError if isinstance(error, TypeError) else ValueError
        return kind(f"temp_storage: {text[prefix.end() :]}")
    if text.endswith("outside the scratch memory"):
        return ValueError("temp_storage: it overlaps another argument")
    if (prefix := _ABOUT_PARAMETER.match(text)) and (name := find_owners().get(int(prefix[1]))):
        return type(error)(f"{name}: {text[prefix.end() :]}")
    if not isinstance(error, ExecutionError):
        return error
    text = re.sub(r"^<python>:\S* error: ('cccl\.\w+' op )?", "", text)
    if text.partition(": ")[0] in parameters:
        return ValueError(text)
    for check, about in _CHECKS:
        names = [name for name in parameters if re.fullmatch(about, name)]
        if names and re.match(check, text):
            return ValueError(f"{' or '.join(names)}: {text}")
    return error
