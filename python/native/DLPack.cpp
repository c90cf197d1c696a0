//===- DLPack.cpp - Both ends of the DLPack protocol ----------------------===//

#include "DLPack.h"

#include "DLPackAbi.h"

#include <array>
#include <bit>
#include <string>
#include <unordered_map>

using namespace mlir::cccl::python;
using namespace mlir::cccl::python::dlpack;
using namespace nanobind::literals;
using Code = nb::dlpack::dtype_code;

//===----------------------------------------------------------------------===//
// Data types
//===----------------------------------------------------------------------===//

std::optional<DataType> dlpack::getDataType(const CcclElementType *element) {
  auto withCode = [&](Code code) {
    return DataType{static_cast<uint8_t>(code),
                    static_cast<uint8_t>(8 * ccclElementTypeGetSize(element)),
                    /*lanes=*/1};
  };
  switch (ccclElementTypeGetKind(element)) {
  case CcclElementBool:
    return withCode(Code::Bool);
  case CcclElementInteger:
    return withCode(Code::Int);
  case CcclElementFloat:
    return withCode(Code::Float);
  case CcclElementBFloat16:
    return withCode(Code::Bfloat);
  case CcclElementComplex:
    return withCode(Code::Complex);
  case CcclElementStruct:
  case CcclElementOpaque:
    break;
  }
  return std::nullopt;
}

/// Such as "float32".
static std::string getName(DataType type) {
  std::string size = std::to_string(type.bits);
  if (type.lanes != 1)
    size += "x" + std::to_string(type.lanes);
  switch (static_cast<Code>(type.code)) {
  case Code::Bool:
    return size == "8" ? "bool" : "bool" + size;
  case Code::Int:
    return "int" + size;
  case Code::UInt:
    return "uint" + size;
  case Code::Float:
    return "float" + size;
  case Code::Bfloat:
    return "bfloat" + size;
  case Code::Complex:
    return "complex" + size;
  default:
    return "DLPack type " + std::to_string(type.code) + " of " + size + " bits";
  }
}

static nb::object getDtype(DataType type) {
  // The GIL guards it, and its dtypes are never released.
  static std::unordered_map<uint32_t, nb::handle> known;
  auto key = std::bit_cast<uint32_t>(type);
  if (auto found = known.find(key); found != known.end())
    return nb::borrow(found->second);
  nb::object dtype = getConversion("find_dtype")(getName(type).c_str());
  known[key] = dtype.inc_ref();
  return dtype;
}

//===----------------------------------------------------------------------===//
// Capsules
//===----------------------------------------------------------------------===//

/// Null unless `capsule` holds a `Content` that no consumer has taken.
template <typename Content>
static Content *peek(nb::handle capsule) {
  if (!PyCapsule_IsValid(capsule.ptr(), Content::kCapsuleName))
    return nullptr;
  return static_cast<Content *>(
      PyCapsule_GetPointer(capsule.ptr(), Content::kCapsuleName));
}

/// Takes ownership of `managed`.
template <typename Managed>
static nb::object makeCapsule(Managed *managed) {
  return stealOrRaise(
      PyCapsule_New(managed, Managed::kCapsuleName, [](PyObject *capsule) {
        nb::error_scope keepPendingException;
        auto *untaken = peek<Managed>(capsule);
        if (untaken && untaken->deleter)
          untaken->deleter(untaken);
      }));
}

//===----------------------------------------------------------------------===//
// Importing
//===----------------------------------------------------------------------===//

static CcclMemory getMemory(int32_t deviceType) {
  switch (deviceType) {
  case nb::device::cpu::value:
  case nb::device::cuda_host::value:
    return CcclMemoryHost;
  case nb::device::cuda::value:
  case nb::device::cuda_managed::value:
    return CcclMemoryCuda;
  default:
    raiseError(PyExc_ValueError,
               "expected host or CUDA memory, found DLPack device type %d",
               deviceType);
  }
}

static BorrowedArray borrowTensor(const Tensor &tensor, bool readOnly,
                                  nb::handle capsule) {
  BorrowedArray array{.data =
                          static_cast<char *>(tensor.data) + tensor.byte_offset,
                      .shape = {tensor.shape, tensor.shape + tensor.ndim},
                      .memory = getMemory(tensor.device.device_type),
                      .readOnly = readOnly,
                      .dtype = getDtype(tensor.dtype),
                      .owner = nb::borrow(capsule)};
  if (tensor.strides)
    array.strides.assign(tensor.strides, tensor.strides + tensor.ndim);
  // Wrapping also undoes a producer's unsigned division of a negative stride.
  for (int64_t &stride : array.strides)
    stride = static_cast<int64_t>(static_cast<uint64_t>(stride) *
                                  (tensor.dtype.bits / 8));
  return array;
}

/// The capsule stays untaken, so dropping it gives the array back.
static BorrowedArray borrowTensor(nb::handle capsule, nb::handle object) {
  if (auto *legacy = peek<LegacyTensor>(capsule))
    return borrowTensor(legacy->tensor,
                        nb::cast<bool>(getConversion("is_read_only")(object)),
                        capsule);
  auto *managed = peek<VersionedTensor>(capsule);
  if (!managed || managed->version.major != Version().major)
    raiseError(PyExc_TypeError,
               "__dlpack__ did not return a DLPack 0.x or 1.x tensor");
  // What is written to a copy would be lost.
  bool readOnly =
      managed->flags & (VersionedTensor::kReadOnly | VersionedTensor::kCopied);
  return borrowTensor(managed->tensor, readOnly, capsule);
}

/// PyTorch conjugates and negates lazily, which DLPack cannot express.
static void checkResolved(nb::handle tensor) {
  for (const char *query : {"is_conj", "is_neg"}) {
    nb::object isPending = nb::getattr(tensor, query, nb::none());
    if (!isPending.is_none() && isPending().is(Py_True))
      raiseError(PyExc_ValueError,
                 "the tensor is lazily conjugated or negated; pass "
                 "tensor.resolve_conj().resolve_neg()");
  }
}

/// PyTorch's `__dlpack__` alone takes longer than a kernel launch, so we prefer
/// the table of C functions that it offers beside it.
static std::optional<BorrowedArray> tryExchange(nb::handle object) {
  static const nb::handle name = intern("__dlpack_c_exchange_api__");
  // Unlike a class, an instance says that it has none without an exception.
  if (!nb::hasattr(object, name))
    return std::nullopt;
  nb::object table = nb::getattr(object.type(), name, nb::none());
  auto *api = peek<ExchangeApi>(table);
  if (!api || api->version.major != Version().major)
    return std::nullopt;

  checkResolved(object);
  VersionedTensor *managed = nullptr;
  if (api->fromPython(object.ptr(), &managed) != 0)
    throw nb::python_error();
  BorrowedArray array = borrowTensor(makeCapsule(managed), object);
  if (array.memory == CcclMemoryCuda) {
    auto [deviceType, deviceId] = managed->tensor.device;
    void *producer = nullptr;
    if (api->getCurrentStream(deviceType, deviceId, &producer) != 0)
      throw nb::python_error();
    array.producer = Stream(reinterpret_cast<uintptr_t>(producer));
  }
  return array;
}

static nb::object requestCapsule(nb::handle method, nb::handle stream) {
  static const nb::handle names =
      nb::make_tuple(intern("stream"), intern("max_version")).release();
  static const nb::handle version =
      nb::make_tuple(Version().major, Version().minor).release();
  try {
    std::array keywords = {stream.ptr(), version.ptr()};
    return stealOrRaise(
        PyObject_Vectorcall(method.ptr(), keywords.data(), 0, names.ptr()));
  } catch (nb::python_error &error) {
    // This is how a producer says that it predates DLPack 1.0.
    if (!error.matches(PyExc_TypeError))
      throw;
  }
  return method("stream"_a = stream);
}

std::optional<BorrowedArray> dlpack::tryImport(nb::handle object,
                                               Stream stream) {
  static const nb::handle methodName = intern("__dlpack__"),
                          deviceName = intern("__dlpack_device__");
  nb::object method = nb::getattr(object, methodName, nb::none());
  if (method.is_none())
    return std::nullopt;
  if (std::optional<BorrowedArray> array = tryExchange(object))
    return array;

  nb::object device = object.attr(deviceName)();
  nb::object consumer = nb::none();
  if (getMemory(nb::cast<int32_t>(device[0])) == CcclMemoryCuda)
    consumer = nb::int_(stream.getNumber());
  return borrowTensor(requestCapsule(method, consumer), object);
}

//===----------------------------------------------------------------------===//
// Exporting
//===----------------------------------------------------------------------===//

namespace {
/// It holds no Python object, so a consumer may delete it without the GIL.
template <typename Managed>
struct Export : Managed {
  ResultHandle result;
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
};
} // namespace

template <typename Managed>
static nb::object exportAs(const ResultHandle &result, DataType type,
                           int ordinal) {
  CcclArray view = ccclResultGetArray(result.get());
  auto managed = std::make_unique<Export<Managed>>();
  managed->result = result;
  managed->shape.assign(view.shape, view.shape + view.rank);
  managed->strides = getStrides(view);
  for (int64_t &stride : managed->strides)
    stride /= static_cast<int64_t>(view.elementSize);
  managed->tensor = {.data = view.data,
                     .device = {nb::device::cuda::value, ordinal},
                     .ndim = static_cast<int32_t>(view.rank),
                     .dtype = type,
                     .shape = managed->shape.data(),
                     .strides = managed->strides.data()};
  managed->deleter = [](Managed *self) {
    delete static_cast<Export<Managed> *>(self);
  };
  if constexpr (std::is_same_v<Managed, VersionedTensor>)
    managed->flags = view.readOnly ? VersionedTensor::kReadOnly : 0;
  return makeCapsule<Managed>(managed.release());
}

nb::object dlpack::exportResult(const ResultHandle &result, DataType type,
                                int ordinal, bool versioned) {
  return versioned ? exportAs<VersionedTensor>(result, type, ordinal)
                   : exportAs<LegacyTensor>(result, type, ordinal);
}

nb::object dlpack::exportCopy(nb::handle copy, nb::handle maxVersion) {
  nb::object capsule = copy.attr("__dlpack__")("max_version"_a = maxVersion);
  if (auto *managed = peek<VersionedTensor>(capsule))
    managed->flags |= VersionedTensor::kCopied;
  return capsule;
}
