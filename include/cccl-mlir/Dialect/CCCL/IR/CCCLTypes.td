//===- CCCLTypes.td - Elements, operators and iterators ----*- tablegen -*-===//

#ifndef CCCL_TYPES_TD
#define CCCL_TYPES_TD

include "cccl-mlir/Dialect/CCCL/IR/CCCLBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/Interfaces/DataLayoutInterfaces.td"

class CCCL_Type<string name, string typeMnemonic, list<Trait> traits = []>
    : TypeDef<CCCL_Dialect, name, traits> {
  let mnemonic = typeMnemonic;
  let genVerifyDecl = 1;
}

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

class CCCL_AggregateType<string name, string typeMnemonic>
    : CCCL_Type<name, typeMnemonic, [
        MemRefElementTypeInterface,
        DeclareTypeInterfaceMethods<DataLayoutTypeInterface>]> {
  let extraClassDefinition = [{
    ::llvm::TypeSize $cppClass::getTypeSizeInBits(
        const ::mlir::DataLayout &, ::mlir::DataLayoutEntryListRef) const {
      return ::llvm::TypeSize::getFixed(8 * getSize());
    }
    uint64_t $cppClass::getABIAlignment(
        const ::mlir::DataLayout &, ::mlir::DataLayoutEntryListRef) const {
      return getAlign();
    }
  }];
}

def CCCL_StructType : CCCL_AggregateType<"Struct", "struct"> {
  let summary = "struct with a C layout";
  let description = [{
    Fields are elements, in order of their offsets; all or none have names.
    Offsets, size and alignment are in bytes, and default to what a C compiler
    would choose.

    ```mlir
    !pair = !cccl.struct<i32, f32>
    !padded = !cccl.struct<"a": i32, "b": f32 at 8, size = 16>
    !packed = !cccl.struct<i8, i64 at 1, align = 1>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"Type">:$fieldTypes,
                        ArrayRefParameter<"StringAttr">:$fieldNames,
                        ArrayRefParameter<"int64_t">:$offsets,
                        "int64_t":$size, "int64_t":$align);
  let builders = [TypeBuilder<(ins "ArrayRef<Type>":$fieldTypes)>];
  let hasCustomAssemblyFormat = 1;
}

def CCCL_OpaqueType : CCCL_AggregateType<"Opaque", "opaque"> {
  let summary = "opaque storage";
  let description = [{
    Bytes that only an external operator, or `cccl.to_words`, looks into.

    ```mlir
    !blob = !cccl.opaque<size = 24, align = 8>
    ```
  }];
  let parameters = (ins "int64_t":$size, "int64_t":$align);
  let assemblyFormat = "`<` struct(params) `>`";
}

def CCCL_Aggregate : AnyTypeOf<[CCCL_StructType, CCCL_OpaqueType]>;

def CCCL_Element : Type<CPred<"::mlir::cccl::isElementType($_self)">,
    "element (i1, i8, i16, i32, i64, index, f16, bf16, f32, f64, complex<f32>, "
    "complex<f64>, struct or opaque)">;

def CCCL_Array : Type<CPred<"::mlir::cccl::isArrayType($_self)">,
                      "ranked tensor or strided memref of elements",
                      "::mlir::ShapedType">;

def CCCL_ElementOrArray : AnyTypeOf<[CCCL_Element, CCCL_Array]>;

//===----------------------------------------------------------------------===//
// Operators and iterators
//===----------------------------------------------------------------------===//

def CCCL_OperatorType : CCCL_Type<"Operator", "operator"> {
  let summary = "operator";
  let description = [{
    A function from elements to elements, with its state bound. The type hides
    the state, and whether the function is IR or external.

    ```mlir
    !binary = !cccl.operator<(f32, f32) -> f32>
    ```
  }];
  let parameters = (ins "FunctionType":$signature);
  let assemblyFormat = "`<` $signature `>`";
}

def CCCL_InputIteratorType : CCCL_Type<"InputIterator", "input_iterator"> {
  let summary = "input iterator";
  let description = [{
    Gives one or more elements at each index.

    ```mlir
    !pairs = !cccl.input_iterator<f32, index>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"Type">:$elementTypes);
  let assemblyFormat = "`<` $elementTypes `>`";
}

def CCCL_OutputIteratorType : CCCL_Type<"OutputIterator", "output_iterator"> {
  let summary = "output iterator";
  let description = [{
    Takes one or more elements at each index. `into` lists the tensors beneath
    it, which an algorithm that writes through it returns.

    ```mlir
    !in_place = !cccl.output_iterator<f32>
    !by_value = !cccl.output_iterator<f32 into tensor<?xf16>>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"Type">:$elementTypes,
                        OptionalArrayRefParameter<"Type">:$tensorTypes);
  let assemblyFormat = "`<` $elementTypes (` ` `into` $tensorTypes^)? `>`";
}

def CCCL_Iterator
    : AnyTypeOf<[CCCL_InputIteratorType, CCCL_OutputIteratorType]>;
def CCCL_Source : AnyTypeOf<[CCCL_Array, CCCL_InputIteratorType]>;
def CCCL_Sink : AnyTypeOf<[CCCL_Array, CCCL_OutputIteratorType]>;
def CCCL_ArrayOrIterator
    : AnyTypeOf<[CCCL_Array, CCCL_InputIteratorType, CCCL_OutputIteratorType]>;

#endif // CCCL_TYPES_TD
