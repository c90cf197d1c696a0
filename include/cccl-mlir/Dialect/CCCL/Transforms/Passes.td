//===- Passes.td - Passes on the cccl dialect --------------*- tablegen -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_PASSES_TD
#define CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def BackendOption : Option<"backend", "backend", "::mlir::cccl::Backend",
       "::mlir::cccl::Backend::Auto", "For the ops that name none", [{
  ::llvm::cl::values(
      clEnumValN(::mlir::cccl::Backend::Auto, "auto", "Same as native"),
      clEnumValN(::mlir::cccl::Backend::Native, "native", "Our kernels"),
      clEnumValN(::mlir::cccl::Backend::Cub, "cub", "CUB's kernels"))
}]>;

def PrepareEntryPointsPass : Pass<"cccl-prepare-entry-points", "ModuleOp"> {
  let summary = "Leave only the entry points public, and check their types";
  let description = [{
    An entry point is a public function that no `cccl.operator` names, and whose
    signature has no operator or iterator. Its tensor arguments become read-only
    unless they say `bufferization.writable`, since the caller still holds them.

    The pass also drops `memref.dealloc`, which the deallocation pipeline
    refuses and then places itself.
  }];
  let options = [
    Option<"function", "function", "std::string", "",
           "The one function to keep as an entry point">
  ];
  let dependentDialects = ["bufferization::BufferizationDialect"];
}

def CheckLimitsPass : Pass<"cccl-check-limits", "ModuleOp"> {
  let summary = "Refuse IR that is too large or too deep to compile";
  let description = [{
    Works out, without inlining, what inlining every function, operator and
    iterator would give. That may have 1,000,000 ops, nested 500 deep, and types
    nested 64 deep.
  }];
}

def CheckSupportedPass : Pass<"cccl-check-supported", "ModuleOp"> {
  let summary = "Report what the pipelines cannot compile";
  let description = [{
    A later pass would fail on these too, but in terms of ops that the user did
    not write.
  }];
}

def NormalizePass : Pass<"cccl-normalize", "ModuleOp"> {
  let summary = "Fold operators and iterators into the algorithms' regions";
  let description = [{
    Inlines the functions that take or return an operator or an iterator, turns
    each `cccl.apply` into a call or the body of its lambda, and puts each
    algorithm in normal form: its inputs and outputs are arrays, its shape is
    stated, and it has all its regions.

    This must run before bufferization, whose analysis cannot see a tensor that
    is read through an operator or an iterator.
  }];
  let dependentDialects = ["complex::ComplexDialect", "memref::MemRefDialect"];
}

def FusePass : Pass<"cccl-fuse"> {
  let summary = "Fuse algorithms on tensors, and keep their counts on the device";
  let description = [{
    The algorithms must be in normal form. Run `cccl-insert-length-checks`
    first, as fusion takes it that lengths agree. It also canonicalizes.

    The remarks in the category `cccl` say what was fused, and what was not and
    why. docs/fusion.md has the rules.
  }];
  let options = [BackendOption];
  let dependentDialects = [
    "bufferization::BufferizationDialect", "memref::MemRefDialect"
  ];
}

def SplitAliasSetsPass : Pass<"cccl-split-alias-sets"> {
  let summary = "Keep one-shot bufferization linear on long programs";
  let description = [{
    Gives a `tensor.empty` with many uses a copy for every 16, and cuts a long
    chain of in-place updates with a `to_buffer` and a `to_tensor`, which leave
    it in place. A chain whose start has other writers is copied once, and back
    at its end if the program could tell. Run this right before bufferization,
    since canonicalization and CSE undo it.
  }];
  let dependentDialects = ["bufferization::BufferizationDialect",
                           "memref::MemRefDialect"];
}

def FreeEarlyPass : Pass<"cccl-free-early"> {
  let summary = "Free each temporary array after its last use";
  let description = [{
    Ownership-based deallocation keeps every array until its block ends, so a
    long program would hold all its intermediates at once. This runs before it,
    and takes over the arrays that plainly do not escape.
  }];
  let dependentDialects = ["bufferization::BufferizationDialect",
                           "memref::MemRefDialect"];
}

def LowerCopiesPass : Pass<"cccl-lower-copies"> {
  let summary = "Turn `memref.copy` and `bufferization.clone` into transforms";
  let description = [{
    A copy of any layout then runs wherever algorithms do.
  }];
  let dependentDialects = ["CCCLDialect", "memref::MemRefDialect"];
}

def LowerReshapesPass : Pass<"cccl-lower-reshapes"> {
  let summary = "Turn a dynamic `memref.expand_shape` into a `reinterpret_cast`";
  let description = [{
    `expand-strided-metadata` ignores the stated sizes and divides instead. That
    fails if one is zero, or if a group has several that are dynamic.
  }];
}

def InsertLengthChecksPass : Pass<"cccl-insert-length-checks"> {
  let summary = "Check at run time that arrays have the domain's lengths";
  let description = [{
    This runs straight after `cccl-normalize`, before any rewrite can drop an
    input. It also checks all else that the host knows: that a shape is neither
    negative nor too large to count, the lengths of tables and outputs, `k`, a
    bit range and a histogram's range.
  }];
  let dependentDialects = ["memref::MemRefDialect"];
}

def InsertBufferChecksPass : Pass<"cccl-insert-buffer-checks"> {
  let summary = "Check overlap and external state at run time";
  let description = [{
    Before each bufferized algorithm, asserts that a contiguous output lies apart
    from each other contiguous array or, where the algorithm allows it, exactly
    over an input. Also asserts that the arrays in an external function's state
    are contiguous.
  }];
  let dependentDialects = ["memref::MemRefDialect"];
}

def InsertTableChecksPass : Pass<"cccl-insert-table-checks"> {
  let summary = "Check the values of offsets and edges at run time";
  let description = [{
    Before each bufferized algorithm that has segments or edges, finds the first
    that is wrong with another algorithm, and asserts that there is none. On a
    GPU the host waits for that.
  }];
  let dependentDialects = ["memref::MemRefDialect"];
}

def InsertIndexChecksPass : Pass<"cccl-insert-index-checks"> {
  let summary = "Check the indices of gathers and scatters at run time";
  let description = [{
    In each bufferized algorithm's regions, skips and records an access that is
    out of bounds, and afterwards asserts that there was none. On a GPU the host
    waits for that.
  }];
  let dependentDialects = ["complex::ComplexDialect", "memref::MemRefDialect"];
}

def ChooseBackendPass : Pass<"cccl-choose-backend"> {
  let summary = "Give each algorithm the back end `native` or `cub`";
  let description = [{
    An op's own `backend` comes before the option. `auto` is `native`.
  }];
  let options = [BackendOption];
}

def DecomposePass : Pass<"cccl-decompose"> {
  let summary = "Rewrite algorithms as those that their back end has";
  let description = [{
    The algorithms must be bufferized and in normal form. The new ones have the
    same back end.

    | Algorithm | Becomes, for native kernels | For CUB |
    |---|---|---|
    | `adjacent_difference`, `search` | a `transform` | the same |
    | `line_transform` | `reduce`s and a `transform`, if its lines do not fit on chip | those, always |
    | `run_length_encode` | a `reduce` by key | the same |
    | `unique` | a `select`, if its keys are large or its operator has side effects | also if its items are large, or the operator cannot be run on padding |
    | `histogram` | a `reduce_by_index` | the same |
    | `reduce_by_index` | a `select`, a `sort` and a `reduce` by key, if its operator has no atomic form | the same, unless it counts items |
    | `top_k` | a radix selection, a `partition`, and a `sort` of `k` items | a `sort` |
    | `sort`, `merge` or `top_k` of large items | one of their positions | the same |

    Where a kernel would run a load more than once and the load has side
    effects, its items are first copied to scratch memory.
  }];
  let dependentDialects = [
    "complex::ComplexDialect", "math::MathDialect", "memref::MemRefDialect"
  ];
}

def ExpandOpsPass : Pass<"cccl-expand-ops"> {
  let summary = "Expand the scalar ops that some target lacks";
  let description = [{
    Rewrites struct ops as arithmetic on words, `f16` and `bf16` arithmetic as
    `f32`, and the `arith`, `math` and atomic ops that a CPU or a GPU lacks.
    Converts the arguments of `gpu.printf` to what its format expects. All
    devices run this, so that they agree.
  }];
  let options = [
    Option<"atomics", "atomics", "bool", "true",
           "Make compare-and-swap loops of the atomics that a GPU lacks">
  ];
  let dependentDialects = [
    "CCCLDialect", "complex::ComplexDialect", "math::MathDialect",
    "scf::SCFDialect"
  ];
}

#endif // CCCL_MLIR_DIALECT_CCCL_TRANSFORMS_PASSES_TD
