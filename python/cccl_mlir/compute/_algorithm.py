"""An algorithm's two forms: the function that runs it, and the object that `make_*` gives."""

import inspect
import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from .._conversion import stream_handle
from .._dispatch import Dispatcher, Recording, Slot
from .._native import EmitKind
from .._programs import Module, emit_module, get_function, get_program
from .._settings import read_settings
from ._call import Argument, Call
from ._double_buffer import bind_buffers
from ._failures import FAILURES, explain
from ._inspection import arrays_beneath
from ._storage import Stored, load, store
from .op import OpKind

# One of 90, "9.0", "sm_90" and (9, 0), or a list of them.
ComputeCapability = int | str | tuple[int, int] | Iterable[int | str | tuple[int, int]] | None
_OLDEST_ARCH = 75

# What a made algorithm's call may name differently, as in cuda.compute.
_ALIASES = {f"h_{name}": name for name in ("num_output_levels", "lower_level", "upper_level")}
_NO_SCRATCH: Any = object()


def _read_arch(given: object) -> int:
    text = ".".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
    digits = re.fullmatch(r"(?:sm_)?(\d{1,2})\.?(\d)", text)
    if not digits or int(digits[1] + digits[2]) < _OLDEST_ARCH:
        raise ValueError(
            f"compute_capability: expected {_OLDEST_ARCH} or later, such as 90, '9.0' or (9, 0), "
            f"found {given!r}"
        )
    return int(digits[1] + digits[2])


def _read_archs(given: ComputeCapability) -> tuple[int, ...]:
    if given is None:
        return ()
    several = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else []
    is_pair = len(several) == 2 and several[1] in range(10)
    return tuple(sorted(set(map(_read_arch, [given] if is_pair or not several else several))))


def _to_plain(default: Any) -> Any:
    """As it is stored. Only an OpKind becomes a string."""
    if isinstance(default, OpKind):
        return default.name
    return None if default is None else int(getattr(default, "value", default))


class Algorithm:
    """`emit` takes a Call and then an Argument for each parameter. Its name is the algorithm's."""

    by_name: ClassVar[dict[str, "Algorithm"]] = {}

    def __init__(self, emit: Callable[..., None]) -> None:
        self.name = emit.__name__.removeprefix("_")
        self.parameters = tuple(inspect.signature(emit).parameters)[1:]
        self.select: Callable[[Any], tuple[object, ...]] = operator.itemgetter(*self.parameters)
        self.parameter_set = frozenset(self.parameters)
        self._emit = emit
        self._calls = Dispatcher()
        self._makes = Dispatcher()
        self.by_name[self.name] = self

    def trace(self, call: Call) -> Module:
        arguments = [
            Argument(*pair) for pair in zip(self.parameters, call.recording.roots, strict=False)
        ]
        arrays = [array for argument in arguments for array in arrays_beneath(call, argument)]
        call.follows_memory = all(array.layout == "F" for array in arrays if array.rank > 1)
        self._emit(call, *arguments)
        return call.trace.finish()

    def _trace_run(self, recording: Recording) -> tuple[Any, Sequence[Slot]]:
        settings = read_settings(recording)
        call = Call(self.name, recording)
        return bind_buffers(call, get_function(self.trace(call), settings))

    def run(self, stream: object, *arguments: object) -> None:
        handle = None if stream is None else stream_handle(stream)
        function, values = self._calls.find(arguments, handle, self._trace_run)
        try:
            function(*values, stream=handle)
        except FAILURES as error:
            raise self.explain(error, arguments, handle) from None

    def explain(
        self,
        error: Exception,
        arguments: Sequence[object],
        stream: int | None,
        *,
        is_made: bool = False,
    ) -> Exception:
        def find_owners() -> dict[int, str]:
            call = Call(self.name, Recording(arguments, stream), is_made=is_made)
            try:
                self.trace(call)
            finally:
                call.recording.release()
            return call.owners

        return explain(error, self.parameters, find_owners)

    def make(
        self,
        compute_capability: ComputeCapability,
        *,
        fixed: Mapping[str, Any] | None = None,
        **given: object,
    ) -> "CompiledAlgorithm":
        """A call may leave out what is `fixed`, None or an OpKind here. The rest are counts."""
        defaults = {name: x for name, x in given.items() if x is None or isinstance(x, OpKind)}
        defaults |= fixed or {}
        arguments = [(given | defaults).get(name, 0) for name in self.parameters]

        def trace(recording: Recording) -> tuple[Any, Sequence[Slot]]:
            settings, archs = read_settings(recording), recording.ask(None, recording.roots[-1])
            call = Call(self.name, recording, has_data=False, is_made=True)
            module, program = self.trace(call), None
            if archs:
                settings = settings._replace(device="cuda")
                program = emit_module(module, settings, archs, EmitKind.PROGRAM)
            else:
                compiled = get_program(module, settings)
                settings = settings._replace(device=compiled.device)
                archs = (compiled._arch,) if compiled._arch else ()
            kept = {name: _to_plain(value) for name, value in defaults.items()}
            return CompiledAlgorithm(
                Stored(self.name, settings, archs, call.types, kept, module, program)
            ), ()

        roots = (*arguments, _read_archs(compute_capability))
        return self._makes.find(roots, None, trace)[0]  # type: ignore[no-any-return]


class CompiledAlgorithm:
    """What `make_*` gives. It holds no data, may be shared by threads, and pickles."""

    def __init__(self, stored: Stored) -> None:
        self._stored = stored
        self._algorithm = Algorithm.by_name[stored.algorithm]
        self._defaults = {
            name: OpKind[x] if isinstance(x, str) else x for name, x in stored.defaults.items()
        }
        self._calls = Dispatcher()

    def _trace(self, recording: Recording) -> tuple[Any, Sequence[Slot]]:
        stored = self._stored
        call = Call(stored.algorithm, recording, is_made=True)
        module = self._algorithm.trace(call)
        for name, found in call.types.items():
            if (expected := stored.types.get(name, found)) != found:
                raise TypeError(
                    f"{name}: {stored.algorithm} was made for {expected}, but is given {found}"
                )
        program = stored.program if module.digest == stored.module.digest else None
        return bind_buffers(call, get_function(module, stored.settings, program))

    def _order(self, given: dict[str, object]) -> tuple[object, ...]:
        parameters = self._algorithm.parameter_set
        if not given.keys() <= parameters:
            given = {_ALIASES.get(name, name): value for name, value in given.items()}
            if unknown := [name for name in given if name not in parameters]:
                raise TypeError(f"{self._algorithm.name} has no argument {unknown[0]!r}")
        try:
            return self._algorithm.select(self._defaults | given)
        except KeyError as error:
            raise TypeError(f"{self._algorithm.name} needs the argument {error}") from None

    def __call__(
        self, *, temp_storage: Any = _NO_SCRATCH, stream: Any = None, **arguments: object
    ) -> int | None:
        """Take the keywords of the algorithm's function, with the dtypes that it was made for.

        `temp_storage=None` runs nothing, and returns how many bytes of scratch memory the call
        needs. An array is used as that memory, and the call then allocates none. If it is left
        out, the memory comes from a pool.
        """
        handle = None if stream is None else stream_handle(stream)
        roots = self._order(arguments)
        function, values = self._calls.find(roots, handle, self._trace)
        try:
            if temp_storage is None:
                # Some allocators refuse a size of 0.
                return max(function.scratch_size(*values, stream=handle), 1)
            scratch = None if temp_storage is _NO_SCRATCH else temp_storage
            function(*values, stream=handle, scratch=scratch)
        except FAILURES as error:
            raise self._algorithm.explain(error, roots, handle, is_made=True) from None
        return None

    def _emit(self, kind: EmitKind, compute_capability: ComputeCapability) -> bytes:
        archs = _read_archs(compute_capability) or self._stored.archs
        if len(archs) != 1:
            raise ValueError(
                "compute_capability: name one, since the algorithm was not made for one GPU"
            )
        return emit_module(self._stored.module, self._stored.settings, archs, kind)

    def get_cubin(self, compute_capability: ComputeCapability = None) -> bytes:
        """The linked kernels, by default for the GPU that the algorithm was made for."""
        return self._emit(EmitKind.CUBIN, compute_capability)

    def get_ptx(self, compute_capability: ComputeCapability = None) -> str:
        return self._emit(EmitKind.PTX, compute_capability).decode().rstrip("\0")

    @property
    def mlir(self) -> str:
        return self._stored.module.ir

    def serialize(self) -> bytes:
        stored = self._stored
        program = stored.program or get_program(stored.module, stored.settings).serialize()
        return store(stored._replace(program=program))

    def __reduce__(self) -> tuple[Any, ...]:
        return deserialize, (self.serialize(),)

    def __repr__(self) -> str:
        return f"<compiled {self._stored.algorithm} on {self._stored.settings.device}>"


def serialize(algorithm: CompiledAlgorithm) -> bytes:
    """Bytes that `deserialize` loads, in any process."""
    if not isinstance(algorithm, CompiledAlgorithm):
        raise TypeError(f"expected what make_* gives, found {type(algorithm).__name__}")
    return algorithm.serialize()


def deserialize(blob: bytes) -> CompiledAlgorithm:
    """Needs no GPU. The bytes hold machine code, so load only those that you trust."""
    stored = load(blob)
    kinds = [x for x in stored.defaults.values() if isinstance(x, str)]
    for name in stored.algorithm, *kinds:
        if name not in Algorithm.by_name and name not in OpKind.__members__:
            raise ValueError(f"the algorithm uses {name!r}, which needs a later release")
    return CompiledAlgorithm(stored)


# Pickles name the public function.
deserialize.__module__ = "cccl_mlir.compute"
