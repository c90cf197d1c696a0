//===- IteratorOps.td - Iterators --------------------------*- tablegen -*-===//

#ifndef CCCL_ITERATOR_OPS_TD
#define CCCL_ITERATOR_OPS_TD

include "cccl-mlir/Dialect/CCCL/IR/CCCLInterfaces.td"
include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// `methods` are those of the interface that the op defines.
class CCCL_IteratorOp<string mnemonic, list<string> methods,
                      list<Trait> traits = []>
    : CCCL_Op<mnemonic, traits # [
        Pure, DeclareOpInterfaceMethods<CCCL_IteratorOpInterface, methods>]> {
  let results = (outs CCCL_Iterator:$result);
}

// An iterator whose type follows from its operands, and that is only read.
class CCCL_InputIteratorOp<string mnemonic, list<string> methods = []>
    : CCCL_IteratorOp<mnemonic, methods # ["read"], [InferTypeOpAdaptor]> {
  let results = (outs CCCL_InputIteratorType:$result);
}

// An iterator over others, which its type makes an input or an output.
class CCCL_AdaptorOp<string mnemonic>
    : CCCL_IteratorOp<mnemonic, ["read", "write", "emitLength"]> {
  let assemblyFormat =
      "operands attr-dict `:` functional-type(operands, $result)";
  let hasVerifier = 1;
}

def CCCL_CountingIteratorOp : CCCL_InputIteratorOp<"counting_iterator"> {
  let summary = "Gives `start + index`";
  let description = [{
    Integers wrap. For a float, the index is converted and then added.

    ```mlir
    func.func @iota(%start: i32, %out: memref<?xi32>) {
      %numbers = cccl.counting_iterator %start : i32
      cccl.transform ins(%numbers : !cccl.input_iterator<i32>)
          outs(%out : memref<?xi32>)
      return
    }
    ```
  }];
  let arguments = (ins AnyTypeOf<[I8, I16, I32, I64, Index, F16, BF16, F32,
                                  F64]>:$start);
  let assemblyFormat = "$start attr-dict `:` type($start)";
}

def CCCL_ConstantIteratorOp : CCCL_InputIteratorOp<"constant_iterator"> {
  let summary = "Gives one value at every index";
  let description = [{
    ```mlir
    func.func @fill(%value: f32, %out: memref<?xf32>) {
      %values = cccl.constant_iterator %value : f32
      cccl.transform ins(%values : !cccl.input_iterator<f32>)
          outs(%out : memref<?xf32>)
      return
    }
    ```
  }];
  let arguments = (ins CCCL_Element:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

def CCCL_ZipIteratorOp : CCCL_AdaptorOp<"zip_iterator"> {
  let summary = "Reads or writes several iterators in step";
  let description = [{
    Its elements are those of its bases, in order.

    ```mlir
    func.func @copy_both(%a: memref<?xf32>, %b: memref<?xi32>,
                         %c: memref<?xf32>, %d: memref<?xi32>) {
      %in = cccl.zip_iterator %a, %b
          : (memref<?xf32>, memref<?xi32>) -> !cccl.input_iterator<f32, i32>
      %out = cccl.zip_iterator %c, %d
          : (memref<?xf32>, memref<?xi32>) -> !cccl.output_iterator<f32, i32>
      cccl.transform ins(%in : !cccl.input_iterator<f32, i32>)
          outs(%out : !cccl.output_iterator<f32, i32>)
      return
    }
    ```
  }];
  let arguments = (ins Variadic<CCCL_ArrayOrIterator>:$bases);
  let hasFolder = 1;
}

def CCCL_TransformIteratorOp : CCCL_AdaptorOp<"transform_iterator"> {
  let summary = "Applies an operator after a read, or before a write";
  let description = [{
    ```mlir
    func.func @square_into(%x: memref<?xf32>, %out: memref<?xf32>) {
      %square = cccl.lambda (%v: f32) {
        %vv = arith.mulf %v, %v : f32
        cccl.yield %vv : f32
      }
      %squares = cccl.transform_iterator %x, %square
          : (memref<?xf32>, !cccl.operator<(f32) -> f32>)
          -> !cccl.input_iterator<f32>
      cccl.transform ins(%squares : !cccl.input_iterator<f32>)
          outs(%out : memref<?xf32>)
      return
    }
    ```
  }];
  let arguments = (ins CCCL_ArrayOrIterator:$base, CCCL_OperatorType:$function);
}

def CCCL_DiscardIteratorOp : CCCL_IteratorOp<"discard_iterator", ["write"]> {
  let summary = "Ignores what is written to it";
  let description = [{
    ```mlir
    func.func @keep_second(%a: memref<?xf32>, %b: memref<?xi32>,
                           %out: memref<?xi32>) {
      %nowhere = cccl.discard_iterator : !cccl.output_iterator<f32>
      cccl.transform ins(%a, %b : memref<?xf32>, memref<?xi32>)
          outs(%nowhere, %out : !cccl.output_iterator<f32>, memref<?xi32>)
      return
    }
    ```
  }];
  let results = (outs CCCL_OutputIteratorType:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def CCCL_ExternalIteratorOp : CCCL_IteratorOp<"external_iterator",
    ["read", "write"], [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "An iterator whose functions are external";
  let description = [{
    An access copies the state, calls `advance` on the copy with the index as an
    `i64`, and then calls `dereference`, which returns the element of an input
    iterator and takes that of an output iterator.

    ```mlir
    cccl.extern @step state(i64) (i64)
    cccl.extern @peek state(i64) () -> f32
    func.func @generate(%seed: i64, %out: memref<?xf32>) {
      %values = cccl.external_iterator state(%seed : i64)
          advance @step dereference @peek : !cccl.input_iterator<f32>
      cccl.transform ins(%values : !cccl.input_iterator<f32>)
          outs(%out : memref<?xf32>)
      return
    }
    ```
  }];
  let arguments = (ins Variadic<CCCL_ElementOrArray>:$state,
                       FlatSymbolRefAttr:$advance,
                       FlatSymbolRefAttr:$dereference);
  let assemblyFormat = [{
    `state` `(` $state `:` type($state) `)` `advance` $advance
    `dereference` $dereference attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
}

#endif // CCCL_ITERATOR_OPS_TD
