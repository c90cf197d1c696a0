"""What `reduce` and `scan` are apt to get wrong, in each of the three ways to form groups.

The groups are the rows of a matrix, which `segments` and `keys` see as one flat array.
"""

from dataclasses import dataclass

import numpy as np
import pytest

from .support import DEFAULT, TINY, check, f16, f32, i32, i64
from .test_elements import PADDED

inf, nan = np.inf, np.nan

# With TINY: rows for a lane, for eight lanes, for a warp, and rows that are cut into chunks.
SHAPES = [(1, 1), (150, 2), (20, 19), (5, 131), (3, 1100)]


@dataclass(frozen=True)
class Grouping:
    name: str

    @property
    def names(self):
        """For a function whose `%groups : !groups` are what `groups` gives."""
        along, keys = self.name == "along", self.name == "keys"
        clauses = {
            "along": "along [1]",
            "segments": "segments(%groups : !groups)",
            "keys": "keys 1",
        }
        return {
            "types": "!groups = memref<?xindex>",
            "grouping": clauses[self.name],
            "dims": "?x?x" if along else "?x",
            "indices": "%row: index, %i: index" if along else "%i: index",
            "at": "%row, %i" if along else "%i",
            "load_key": "%key = memref.load %groups[%i] : !groups" if keys else "",
            "key": "%key," if keys else "",
            "key_type": "index," if keys else "",
            "result": "%run: index, %key: index" if keys else "%run: index",
        }

    def groups(self, rows, columns):
        if self.name == "keys":
            return np.arange(rows).repeat(columns)
        return np.arange(rows + 1) * columns

    def items(self, *matrices):
        return [x if self.name == "along" else x.reshape(-1) for x in matrices]

    def totals(self, shape, *dtypes):
        return [np.zeros(np.prod(shape) if self.name == "keys" else shape[0], t) for t in dtypes]


@pytest.fixture(params=["along", "segments", "keys"])
def grouping(request):
    return Grouping(request.param)


def test_extreme_values_and_nan_in_argmax_and_min(build, grouping):
    ir = """
    $types
    func.func @main(%groups: !groups, %x: memref<${dims}f32>, %argmax: memref<?xindex>,
                    %min: memref<?xf32>) {
      cccl.reduce $grouping ins(%x : memref<${dims}f32>)
          outs(%argmax, %min : memref<?xindex>, memref<?xf32>)
        load ($indices, %v: f32) {
          $load_key
          cccl.yield $key %v, %i, %v : $key_type f32, index, f32
        }
        operator (%a: f32, %i: index, %p: f32, %b: f32, %j: index, %q: f32) {
          %at_least = arith.cmpf oge, %a, %b : f32
          %is_nan = arith.cmpf uno, %a, %a : f32
          %keep = arith.ori %at_least, %is_nan : i1
          %v = arith.select %keep, %a, %b : f32
          %k = arith.select %keep, %i, %j : index
          %least = arith.minimumf %p, %q : f32
          cccl.yield %v, %k, %least : f32, index, f32
        }
        store ($result, %v: f32, %k: index, %least: f32) { cccl.write %k, %least : index, f32 }
      return
    }"""
    program = build(ir, TINY, **grouping.names)
    pairs = np.array([[-inf, -inf], [inf, inf], [nan, inf], [inf, nan], [3, 3]], f32)
    for x in (pairs[:, :1].copy(), *(pairs.repeat(times, axis=1) for times in (1, 9, 60, 600))):
        (rows, columns), (argmax, least) = x.shape, grouping.totals(x.shape, i64, f32)
        program(grouping.groups(*x.shape), *grouping.items(x), argmax, least)
        check((argmax[:rows] % columns, least[:rows]), (x.argmax(1), x.min(1)), f"{x.shape}")


def test_wide_padded_and_repeated_accumulators(build, draw, grouping):
    ir = """
    $types
    !record = $Record
    !flags = memref<${dims}i1>
    !halves = memref<${dims}f16>
    !records = memref<${dims}!record>
    func.func @main(%groups: !groups, %flags: !flags, %halves: !halves, %records: !records,
                    %counts: memref<?xf32>, %again: memref<?xi32>, %sums: memref<?xf16>,
                    %fields: memref<?x!record>) {
      cccl.reduce $grouping ins(%flags, %halves, %records : !flags, !halves, !records)
          outs(%counts, %again, %sums, %fields
               : memref<?xf32>, memref<?xi32>, memref<?xf16>, memref<?x!record>)
        load ($indices, %flag: i1, %half: f16, %record: !record) {
          $load_key
          %count = arith.extui %flag : i1 to i32
          %float = arith.extf %half : f16 to f32
          cccl.yield $key %count, %count, %float, %record : $key_type i32, i32, f32, !record
        }
        operator (%m: i32, %m_again: i32, %x: f32, %a: !record,
                  %n: i32, %n_again: i32, %y: f32, %b: !record) {
          %count = arith.addi %m, %n : i32
          %sum = arith.addf %x, %y : f32
          %a0 = cccl.get_field %a[0] : !record
          %a1 = cccl.get_field %a[1] : !record
          %b0 = cccl.get_field %b[0] : !record
          %b1 = cccl.get_field %b[1] : !record
          %sum0 = arith.addi %a0, %b0 : i32
          %sum1 = arith.addf %a1, %b1 : f32
          %record = cccl.make_struct %sum0, %sum1 : !record
          cccl.yield %count, %count, %sum, %record : i32, i32, f32, !record
        }
        store ($result, %count: i32, %count_again: i32, %sum: f32, %record: !record) {
          %float = arith.sitofp %count : i32 to f32
          %half = arith.truncf %sum : f32 to f16
          cccl.write %float, %count_again, %half, %record : f32, i32, f16, !record
        }
      return
    }"""
    program = build(ir, TINY, **grouping.names, Record=PADDED[0])
    for shape in [(70, 3), (9, 30), (3, 256), (2, 1100)]:
        flags, halves, records = np.ones(shape, bool), np.zeros(shape, f16), draw(PADDED[1], shape)
        halves[:, [0, 1, -1]] = 6e4, 6e4, -6e4
        outputs = grouping.totals(shape, f32, i32, f16, PADDED[1])
        program(grouping.groups(*shape), *grouping.items(flags, halves, records), *outputs)
        counts, again, sums, fields = (out[: shape[0]] for out in outputs)
        check((counts, again, sums), (flags.sum(1), flags.sum(1), halves.astype(f32).sum(1)))
        check((fields["f0"], fields["f1"]), (records["f0"].sum(1, i32), records["f1"].sum(1)))


def test_no_carry_is_lost_between_tiles_or_kept_between_scans(build, grouping):
    ir = """
    $types
    !z = complex<f64>
    !array = memref<${dims}!z>
    func.func @main(%groups: !groups, %x: !array, %times: index) {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      scf.for %time = %zero to %times step %one {
        cccl.scan $grouping ins(%x : !array) outs(%x : !array)
          load ($indices, %v: !z) {
            $load_key
            cccl.yield $key %v : $key_type !z
          }
          operator<complex.add !z>
      }
      return
    }"""
    program = build(ir, TINY, **grouping.names)
    for columns in (8, 500, 1100):
        x = np.outer([1, 1j, -2], np.ones(columns))
        expected = x.cumsum(1).cumsum(1).cumsum(1)
        program(grouping.groups(*x.shape), *grouping.items(x), 3)
        check(x, expected, f"{columns} columns")


# Items are never zero, and neither is a sum of them, so the operator knows padding when it sees it.
WATCHED = """
$types
!array = memref<${dims}i32>
func.func @main(%groups: !groups, %x: !array, %out: $Out, %loads: !array, %stores: $Out,
                %strays: memref<i32>) {
  %one = arith.constant 1 : i32
  %most = arith.constant 100000 : i32
  cccl.$op $grouping ins(%x : !array) outs(%out : $Out)
    load ($indices, %v: i32) {
      $load_key
      memref.atomic_rmw addi %one, %loads[$at] : (i32, !array) -> i32
      cccl.yield $key %v : $key_type i32
    }
    operator (%a: i32, %b: i32) {
      %p = arith.subi %a, %one : i32
      %q = arith.subi %b, %one : i32
      %larger = arith.maxui %p, %q : i32
      %stray = arith.cmpi uge, %larger, %most : i32
      scf.if %stray {
        memref.atomic_rmw addi %one, %strays[] : (i32, memref<i32>) -> i32
      }
      %sum = arith.addi %a, %b : i32
      cccl.yield %sum : i32
    }
    store ($stored, %sum: i32) {
      memref.atomic_rmw addi %one, %stores[$stored_at] : (i32, $Out) -> i32
      cccl.write %sum : i32
    }
  return
}"""


@pytest.mark.parametrize("op", ["reduce", "scan exclusive reverse"])
def test_loads_and_stores_run_once_and_the_operator_sees_no_padding(build, rng, grouping, op):
    names = grouping.names
    if op == "reduce":
        names |= {"Out": "memref<?xi32>", "stored": names["result"], "stored_at": "%run"}
    else:
        names |= {"Out": "!array", "stored": names["indices"], "stored_at": names["at"]}
    program = build(WATCHED, TINY, **names, op=op)
    for shape in SHAPES:
        x, loads, strays = rng.integers(1, 9, shape, i32), np.zeros(shape, i32), np.array(0, i32)
        if op == "reduce":
            out, stores = grouping.totals(shape, i32, i32)
            expected, stored = x.sum(1), np.arange(len(stores)) < shape[0]
        else:
            out, stores = grouping.items(np.zeros_like(x), np.zeros_like(x))
            (expected,) = grouping.items(x.sum(1, keepdims=True) - x.cumsum(1))
            stored = expected > 0
        flat_x, flat_loads = grouping.items(x, loads)
        program(grouping.groups(*shape), flat_x, out, flat_loads, stores, strays)
        check((out[: len(expected)], stores), (expected, stored), f"{shape}")
        check((loads, strays), (np.ones(shape), 0), f"{shape}")


def test_a_load_runs_once_for_each_segment_that_holds_its_item(build, rng):
    ir = """
    !bounds = memref<?xi64>
    func.func @main(%starts: !bounds, %ends: !bounds, %n: index, %loads: memref<?xi32>) {
      %one = arith.constant 1 : i32
      %nowhere = cccl.discard_iterator : !cccl.output_iterator<i32>
      cccl.reduce segments(%starts, %ends : !bounds, !bounds) shape(%n)
          outs(%nowhere : !cccl.output_iterator<i32>)
        load (%i: index) {
          %old = memref.atomic_rmw addi %one, %loads[%i] : (i32, memref<?xi32>) -> i32
          cccl.yield %old : i32
        }
        operator<arith.addi i32>
      return
    }"""
    lengths, indices = np.array([0, 1, 2, 3, 30, 33, 500, 1100] * 2), np.arange(4000)[:, None]
    starts, loads = rng.integers(len(indices) - lengths), np.zeros(len(indices), i32)
    build(ir, TINY)(starts, starts + lengths, len(indices), loads)
    check(loads, ((starts <= indices) & (indices < starts + lengths)).sum(1))


@pytest.mark.devices("sim", "cuda")
def test_floats_have_the_same_bits_at_any_alignment_and_schedule(
    build, rng, grouping, device, backend, monkeypatch
):
    ir = """
    $types
    !array = memref<${dims}f32>
    func.func @main(%groups: !groups, %x: !array, %sums: memref<?xf32>) {
      cccl.reduce $grouping ins(%x : !array) outs(%sums : memref<?xf32>)
        load ($indices, %v: f32) {
          $load_key
          cccl.yield $key %v : $key_type f32
        }
        operator<arith.addf f32>
        store ($result, %sum: f32) { cccl.write %sum : f32 }
      return
    }"""
    program = build(ir, DEFAULT if device == "cuda" else TINY, **grouping.names)
    for shape in [*SHAPES, *[(3, 300_001)] * (device == "cuda")]:
        values, seen = rng.random(shape, f32), set()
        for skip in range(4):
            monkeypatch.setenv("CCCL_MLIR_SIM_SEED", str(skip))
            x = np.append(np.zeros(skip, f32), values)[skip:].reshape(shape)
            (sums,) = grouping.totals(shape, f32)
            program(grouping.groups(*shape), *grouping.items(x), sums)
            seen.add(sums[: shape[0]].tobytes())
        assert len(seen) == 1 or backend == "cub", f"{shape}"
        np.testing.assert_allclose(sums[: shape[0]], values.sum(1, float), rtol=1e-4)
