// DEFINE: %{lower} = cccl-opt %s --cccl-normalize --convert-cccl-to-gpu

// RUN: %{lower}="block-threads=64 items-per-thread=4 max-blocks=3" --canonicalize \
// RUN:   | FileCheck %s --check-prefix=TILE
// TILE: gpu.launch blocks({{.+}}) in (%{{[^ ]+}} = %c16, {{.+}}) threads({{.+}}) in (%{{[^ ]+}} = %c64, {{.+}} function(@scan)
// TILE: gpu.launch blocks({{.+}}) in (%{{[^ ]+}} = %c3, {{.+}}) threads({{.+}}) in (%{{[^ ]+}} = %c64, {{.+}} function(@reduce)

// RUN: %{lower}="items-per-thread=4 items-per-run=2" \
// RUN:   | FileCheck %s --check-prefix=RUNS --implicit-check-not='vector<4xi32>'
// RUNS: llvm.load {{.+}} {alignment = 8 : i64}

// RUN: %{lower}=resident-blocks=3 | FileCheck %s --check-prefix=RESIDENT
// RESIDENT-COUNT-2: nvvm.minctasm = 3

// RUN: %{lower}="block-threads=32 items-per-thread=1 tree-radix=2" > %t.binary
// RUN: %{lower}="block-threads=32 items-per-thread=1 tree-radix=32" | not diff -q %t.binary -

// RUN: %{lower}="sm=90 prefetch-bytes=1048576" | grep nvvm.cp.async.bulk.prefetch
// RUN: %{lower}="sm=80 prefetch-bytes=1048576" | FileCheck %s --check-prefix=NO-PREFETCH
// RUN: %{lower}="sm=90 prefetch-bytes=0" | FileCheck %s --check-prefix=NO-PREFETCH
// An architecture that was not measured takes no entry from one that was.
// RUN: %{lower}=sm=120 | FileCheck %s --check-prefix=NO-PREFETCH
// NO-PREFETCH: gpu.launch
// NO-PREFETCH-NOT: prefetch

// RUN: not %{lower}=block-threads=48 2>&1 | FileCheck %s --check-prefix=THREADS -DN=48
// RUN: not %{lower}=block-threads=2048 2>&1 | FileCheck %s --check-prefix=THREADS -DN=2048
// THREADS: error: block-threads must be a multiple of 32 up to 1024, but is [[N]]
// RUN: not %{lower}=items-per-thread=129 2>&1 | FileCheck %s --check-prefix=ITEMS
// ITEMS: error: items-per-thread must be at most 128, but is 129
// RUN: not %{lower}=tree-radix=3 2>&1 | FileCheck %s --check-prefix=RADIX
// RADIX: error: tree-radix must be 2, 4, 8, 16 or 32, but is 3
// RUN: not %{lower}=prefetch-bytes=-2 2>&1 | FileCheck %s --check-prefix=DISTANCE
// DISTANCE: error: prefetch-bytes cannot be negative
// RUN: not %{lower}=position-bits=33 2>&1 | FileCheck %s --check-prefix=POSITION
// POSITION: error: position-bits must be at most 32, but is 33

func.func @f(%x: memref<4096xi32>, %total: memref<i32>) {
  cccl.scan ins(%x : memref<4096xi32>) outs(%x : memref<4096xi32>)
    operator (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      cccl.yield %sum : i32
    }
  cccl.reduce ins(%x : memref<4096xi32>) outs(%total : memref<i32>)
    operator (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      cccl.yield %sum : i32
    }
  return
}
