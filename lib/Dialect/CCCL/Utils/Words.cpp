//===- Words.cpp - Elements as the words that hold them -------------------===//

#include "cccl-mlir/Dialect/CCCL/Utils/Words.h"

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"

using namespace mlir;
using namespace mlir::cccl;

static bool isAggregate(Type type) {
  return isa<StructType, cccl::OpaqueType>(type);
}

/// The integers that an element is made of, which all have one width.
static SmallVector<Type> getPieceTypes(Type type) {
  if (isAggregate(type))
    return getWordTypes(type);
  int64_t size = getElementAlign(type);
  return SmallVector<Type>(getElementSize(type) / size,
                           IntegerType::get(type.getContext(), 8 * size));
}

static Values splitIntoPieces(Emitter &e, Value element) {
  Type type = element.getType();
  Values pieces;
  if (isAggregate(type)) {
    e.createOrFold<ToWordsOp>(pieces, element);
  } else if (isa<ComplexType>(type)) {
    pieces = splitIntoPieces(e, e.createOrFold<complex::ReOp>(element));
    pieces.append(splitIntoPieces(e, e.createOrFold<complex::ImOp>(element)));
  } else if (Type piece = getPieceTypes(type).front(); isa<FloatType>(type)) {
    pieces = {e.createOrFold<arith::BitcastOp>(piece, element)};
  } else {
    pieces = {e.val(element).to(piece)};
  }
  return pieces;
}

static Value joinPieces(Emitter &e, ValueRange pieces, Type type) {
  if (isAggregate(type))
    return e.createOrFold<FromWordsOp>(type, pieces);
  if (auto complex = dyn_cast<ComplexType>(type))
    return e.createOrFold<complex::CreateOp>(
        type, joinPieces(e, pieces[0], complex.getElementType()),
        joinPieces(e, pieces[1], complex.getElementType()));
  if (isa<FloatType>(type))
    return e.createOrFold<arith::BitcastOp>(type, pieces[0]);
  return e.val(pieces[0]).to(type);
}

/// The bytes of `source` that fall in an integer of `type` which starts
/// `distance` bytes after it.
static Val realign(Val source, int64_t distance, Type type) {
  return distance >= 0 ? (source >> 8 * distance).to(type)
                       : source.to(type) << -8 * distance;
}

Values cccl::packWords(Emitter &e, ValueRange elements,
                       ArrayRef<int64_t> offsets, int64_t size,
                       int64_t wordSize) {
  Type wordType = e.getIntegerType(8 * wordSize);
  Values words(llvm::divideCeil(size, wordSize), e.integer(wordType, 0));
  for (auto [element, offset] : llvm::zip_equal(elements, offsets)) {
    int64_t begin = offset;
    for (Value piece : splitIntoPieces(e, element)) {
      int64_t end = begin + getElementSize(piece.getType());
      for (int64_t i = begin / wordSize; i * wordSize < end; ++i)
        words[i] =
            realign(e.val(piece), i * wordSize - begin, wordType) | words[i];
      begin = end;
    }
  }
  return words;
}

Value cccl::unpackElement(Emitter &e, ValueRange words, Type type,
                          int64_t offset) {
  int64_t wordSize = getElementSize(words.front().getType());
  Values pieces;
  for (Type pieceType : getPieceTypes(type)) {
    int64_t end = offset + getElementSize(pieceType);
    Val piece = e.integer(pieceType, 0);
    for (int64_t i = offset / wordSize; i * wordSize < end; ++i)
      piece =
          realign(e.val(words[i]), offset - i * wordSize, pieceType) | piece;
    pieces.push_back(piece);
    offset = end;
  }
  return joinPieces(e, pieces, type);
}

Values cccl::packItem(Emitter &e, ValueRange elements) {
  CLayout layout(elements.getTypes());
  return packWords(e, elements, layout.offsets,
                   4 * getNumItemWords(elements.getTypes()), /*wordSize=*/4);
}

Values cccl::unpackItem(Emitter &e, ValueRange words, TypeRange types) {
  CLayout layout(types);
  Values elements;
  for (auto [type, offset] : llvm::zip_equal(types, layout.offsets))
    elements.push_back(unpackElement(e, words, type, offset));
  return elements;
}

int64_t cccl::getNumItemWords(TypeRange types) {
  if (types.empty())
    return 0;
  return llvm::divideCeilSigned(
      CLayout(types).offsets.back() + getElementSize(types.back()), 4);
}

Values cccl::emitZeros(Emitter &e, TypeRange types) {
  return llvm::map_to_vector(types, [&](Type type) {
    SmallVector<Type> pieces = getPieceTypes(type);
    return joinPieces(e, Values(pieces.size(), e.integer(pieces[0], 0)), type);
  });
}

int64_t cccl::getRegisterBytes(TypeRange types) {
  int64_t bytes = 0;
  for (Type type : types)
    bytes += std::max<int64_t>(getElementSize(type), 4);
  return bytes;
}
