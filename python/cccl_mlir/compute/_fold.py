"""What reductions and scans share."""

from collections.abc import Sequence

from .._ir.types import without_records
from ._call import Argument, Call, Count
from ._emission import converted, emit, initial, sink
from ._operands import Lowering, Operand


class Fold:
    """Items, their operator and the value that comes before them."""

    def __init__(
        self, call: Call, d_in: Argument, items: Operand, op: Argument, init: Argument
    ) -> None:
        self._call = call
        self.accumulator, self._init = initial(call, init, items.item)
        self._items = converted(call, d_in, items, without_records(self.accumulator))
        self._operator = call.combiner(op, self.accumulator)

    def emit(
        self,
        op: str,
        d_out: Argument,
        count: Count | None,
        keys: Sequence[Operand] = (),
        key_outputs: Sequence[Operand] = (),
    ) -> None:
        call = self._call
        output = sink(call, d_out, count, self.accumulator)
        output = Lowering(call, is_output=True).converted(output, self._items.item)
        emit(
            call, f"{op} {self._init}", [*keys, self._items], [*key_outputs, output], self._operator
        )
