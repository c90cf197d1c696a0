"""An algorithm's two forms: the function that runs it, and the object that `make_*` gives."""

import inspect
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from .._conversion import stream_handle
from .._dispatch import Dispatcher, Recording, Slot
from .._native import EmitKind
from .._programs import Module, clear_programs, emit_module, get_function, get_program
from .._settings import read_settings
from ._call import Argument, Call
from ._double_buffer import flip_double_buffers
from ._storage import Stored, load, store

# One of 90, "9.0", "sm_90" and (9, 0), or a list of them.
ComputeCapability = int | str | tuple[int, int] | Sequence[int | str | tuple[int, int]] | None

# What a made algorithm's call may name differently, as in cuda.compute.
_ALIASES = {f"h_{name}": name for name in ("num_output_levels", "lower_level", "upper_level")}
_NO_SCRATCH: Any = object()


def _read_archs(given: ComputeCapability) -> tuple[int, ...]:
    if given is None:
        return ()
    if isinstance(given, tuple) and len(given) == 2 and isinstance(given[1], int) and given[1] < 10:
        given = f"{given[0]}.{given[1]}"
    if isinstance(given, list | tuple) and given:
        return tuple(sorted({arch for one in given for arch in _read_archs(one)}))
    if not (digits := re.fullmatch(r"(?:sm_)?(\d{1,2})\.?(\d)", str(given))):
        raise ValueError(
            f"compute_capability: expected one such as 90, '9.0' or (9, 0), found {given!r}"
        )
    return (int(digits[1] + digits[2]),)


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
        arrays = [array for x in arguments if (array := call.read(x).array) and array.rank > 1]
        call.follows_memory = all(array.layout == "F" for array in arrays)
        self._emit(call, *arguments)
        return call.trace.finish()

    def _trace_run(self, recording: Recording) -> tuple[Any, Sequence[Slot]]:
        settings = read_settings(recording)
        call = Call(self.name, recording)
        return get_function(self.trace(call), settings), call.trace.arguments

    def run(self, stream: object, *arguments: object) -> None:
        handle = None if stream is None else stream_handle(stream)
        function, values = self._calls.find(arguments, handle, self._trace_run)
        function(*values, stream=handle)

    def make(
        self,
        compute_capability: ComputeCapability,
        *,
        fixed: Mapping[str, Any] | None = None,
        **given: object,
    ) -> "CompiledAlgorithm":
        """A call may leave out what is `fixed` or None here. What is not given here is a count."""
        defaults = {name: None for name, value in given.items() if value is None} | dict(
            fixed or {}
        )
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
            kept = {name: getattr(value, "value", value) for name, value in defaults.items()}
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
        return get_function(module, stored.settings, program), call.trace.arguments

    def _order(self, given: dict[str, object]) -> tuple[object, ...]:
        parameters = self._algorithm.parameter_set
        if not given.keys() <= parameters:
            given = {_ALIASES.get(name, name): value for name, value in given.items()}
            if unknown := [name for name in given if name not in parameters]:
                raise TypeError(f"{self._algorithm.name} has no argument {unknown[0]!r}")
        try:
            return self._algorithm.select(self._stored.defaults | given)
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
        if temp_storage is None:
            # Some allocators refuse a size of 0.
            return max(function.scratch_size(*values, stream=handle), 1)
        function(
            *values, stream=handle, scratch=None if temp_storage is _NO_SCRATCH else temp_storage
        )
        flip_double_buffers(roots)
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
    if stored.algorithm not in Algorithm.by_name:
        raise ValueError(f"the algorithm {stored.algorithm!r} needs a later release")
    return CompiledAlgorithm(stored)


def clear_all_caches() -> None:
    """Forget what this process has compiled. The disk cache stays."""
    Dispatcher.clear_all()
    clear_programs()


# Pickles name the public function.
deserialize.__module__ = "cccl_mlir.compute"
