//===- ElementOps.td - Structs and opaque storage ----------*- tablegen -*-===//

#ifndef CCCL_ELEMENT_OPS_TD
#define CCCL_ELEMENT_OPS_TD

include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class CCCL_HasFieldsOf<string aggregate, string fields>
    : RangedTypesMatchWith<"fields have the struct's types", aggregate, fields,
        "::llvm::cast<::mlir::cccl::StructType>($_self).getFieldTypes()">;

class CCCL_HasWordsOf<string aggregate, string words>
    : RangedTypesMatchWith<"words cover the element", aggregate, words,
        "::mlir::cccl::getWordTypes($_self)">;

def CCCL_MakeStructOp
    : CCCL_Op<"make_struct", [Pure, CCCL_HasFieldsOf<"result", "fields">]> {
  let summary = "Makes a struct from its fields";
  let description = [{
    Padding is zero.

    ```mlir
    func.func @pair(%a: i32, %b: f32) -> !cccl.struct<i32, f32> {
      %pair = cccl.make_struct %a, %b : !cccl.struct<i32, f32>
      return %pair : !cccl.struct<i32, f32>
    }
    ```
  }];
  let arguments = (ins Variadic<CCCL_Element>:$fields);
  let results = (outs CCCL_StructType:$result);
  let assemblyFormat = "$fields attr-dict `:` qualified(type($result))";
}

def CCCL_GetFieldOp : CCCL_Op<"get_field", [Pure, InferTypeOpAdaptor]> {
  let summary = "Reads one field of a struct";
  let description = [{
    ```mlir
    func.func @second(%pair: !cccl.struct<i32, f32>) -> f32 {
      %b = cccl.get_field %pair[1] : !cccl.struct<i32, f32>
      return %b : f32
    }
    ```
  }];
  let arguments = (ins CCCL_StructType:$source, I64Attr:$position);
  let results = (outs CCCL_Element:$result);
  let assemblyFormat =
      "$source `[` $position `]` attr-dict `:` qualified(type($source))";
  let hasFolder = 1;
}

def CCCL_ToWordsOp
    : CCCL_Op<"to_words", [Pure, CCCL_HasWordsOf<"source", "words">]> {
  let summary = "Splits a struct or opaque element into integers";
  let description = [{
    The words are as wide as the element's alignment, up to 8 bytes, and
    little-endian.

    ```mlir
    func.func @low(%blob: !cccl.opaque<size = 8, align = 4>) -> i32 {
      %words:2 = cccl.to_words %blob : !cccl.opaque<size = 8, align = 4>
      return %words#0 : i32
    }
    ```
  }];
  let arguments = (ins CCCL_Aggregate:$source);
  let results = (outs Variadic<AnySignlessInteger>:$words);
  let builders = [OpBuilder<(ins "Value":$source), [{
    build($_builder, $_state, getWordTypes(source.getType()), source);
  }]>];
  let assemblyFormat = "$source attr-dict `:` type($source)";
  let hasFolder = 1;
}

def CCCL_FromWordsOp
    : CCCL_Op<"from_words", [Pure, CCCL_HasWordsOf<"result", "words">]> {
  let summary = "The inverse of `cccl.to_words`";
  let description = [{
    ```mlir
    func.func @twice(%word: i32) -> !cccl.opaque<size = 8, align = 4> {
      %blob = cccl.from_words %word, %word : !cccl.opaque<size = 8, align = 4>
      return %blob : !cccl.opaque<size = 8, align = 4>
    }
    ```
  }];
  let arguments = (ins Variadic<AnySignlessInteger>:$words);
  let results = (outs CCCL_Aggregate:$result);
  let assemblyFormat = "$words attr-dict `:` type($result)";
  let hasFolder = 1;
}

#endif // CCCL_ELEMENT_OPS_TD
