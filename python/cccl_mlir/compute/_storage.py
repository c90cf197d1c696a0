"""A made algorithm as bytes.

Format 1 is a ZIP file. `algorithm.json` has the format's number and the plain fields of Stored,
`module.mlir` the IR, `link/N.ltoir` its LTO-IR, and `program` the serialized program.
Among the defaults an OpKind is its name, and any other enum its value.
"""

import io
import json
import zipfile
from typing import Any, NamedTuple

from .._programs import Module
from .._settings import Settings

_FORMAT = 1


class Stored(NamedTuple):
    algorithm: str
    settings: Settings
    archs: tuple[int, ...]
    # By the argument's name: what it holds, and what a call may leave out.
    types: dict[str, str]
    defaults: dict[str, Any]
    module: Module
    program: bytes | None


def store(stored: Stored) -> bytes:
    module = stored.module
    codes = [item for item in module.link if isinstance(item, bytes)]
    header = {
        "format": _FORMAT,
        "algorithm": stored.algorithm,
        "settings": stored.settings._asdict(),
        "archs": stored.archs,
        "types": stored.types,
        "defaults": stored.defaults,
        "digest": module.digest,
        "prints": module.prints,
        "host_libraries": [item for item in module.link if isinstance(item, str)],
    }
    members: dict[str, str | bytes] = {
        "algorithm.json": json.dumps(header),
        "module.mlir": module.ir,
        "program": stored.program or b"",
    }
    members |= {f"link/{i}.ltoir": code for i, code in enumerate(codes)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            # With no date, so that equal algorithms give equal bytes.
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def _read(archive: zipfile.ZipFile, header: dict[str, Any]) -> Stored:
    codes = [archive.read(name) for name in archive.namelist() if name.startswith("link/")]
    link = (*codes, *header["host_libraries"])
    return Stored(
        header["algorithm"],
        Settings(**header["settings"]),
        tuple(header["archs"]),
        header["types"],
        header["defaults"],
        Module(archive.read("module.mlir").decode(), header["digest"], link, header["prints"]),
        archive.read("program"),
    )


def load(blob: bytes) -> Stored:
    if not isinstance(blob, bytes | bytearray | memoryview):
        raise TypeError(f"expected bytes, found {type(blob).__name__}")
    try:
        with zipfile.ZipFile(io.BytesIO(blob)) as archive:
            header = json.loads(archive.read("algorithm.json"))
            if (found := header["format"]) == _FORMAT:
                return _read(archive, header)
    # A damaged header can make zipfile raise nearly anything.
    except Exception as error:
        raise ValueError(
            "the bytes are damaged, or are not a serialized algorithm of cccl_mlir"
        ) from error
    raise ValueError(f"the algorithm has format {found}, which needs a later release")
