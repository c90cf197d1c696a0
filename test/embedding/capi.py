"""The C API through ctypes, on NumPy's and CuPy's arrays."""

import ctypes
from ctypes import CFUNCTYPE, POINTER, byref, c_bool, c_int, c_int64, c_size_t, c_void_p

import numpy as np


class CApiError(Exception):
    pass


class Array(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("element_size", c_size_t),
        ("rank", c_size_t),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("memory", c_int),
        ("read_only", c_bool),
    )


Allocate = CFUNCTYPE(c_void_p, c_void_p, c_size_t, c_void_p)
Deallocate = CFUNCTYPE(None, c_void_p, c_void_p, c_size_t, c_void_p)


class Allocator(ctypes.Structure):
    _fields_ = (("allocate", Allocate), ("deallocate", Deallocate), ("user_data", c_void_p))


def address(array):
    return array.ctypes.data if isinstance(array, np.ndarray) else array.data.ptr


def describe(arrays):
    def view(array):
        shape, strides = ((c_int64 * array.ndim)(*v) for v in (array.shape, array.strides))
        is_cuda = not isinstance(array, np.ndarray)
        return Array(address(array), array.itemsize, array.ndim, shape, strides, is_cuda)

    return (Array * len(arrays))(*map(view, arrays)), c_size_t(len(arrays))


class Library:
    def __init__(self, path):
        self.c = ctypes.CDLL(path)
        self.c.ccclErrorGetMessage.restype = ctypes.c_char_p
        self.c.ccclResultGetArray.restype = Array

    def check(self, name, *arguments):
        function = getattr(self.c, name)
        function.restype = c_void_p
        if error := function(*arguments):
            message = self.c.ccclErrorGetMessage(c_void_p(error)).decode()
            self.c.ccclErrorDestroy(c_void_p(error))
            raise CApiError(message)

    def compile(self, ir, device):
        self.c.ccclOptionsCreate.restype = c_void_p
        options, program = c_void_p(self.c.ccclOptionsCreate()), c_void_p()
        self.check("ccclOptionsSet", options, b"device", device.encode())
        text = ir.encode()
        self.check("ccclCompile", b"test.mlir", text, c_size_t(len(text)), options, byref(program))
        self.c.ccclOptionsDestroy(options)
        return Function(self, program)

    def load(self, shared_library, symbol, device):
        embedded, program = getattr(ctypes.CDLL(shared_library), symbol), c_void_p()
        self.check("ccclProgramLoadEmbedded", embedded, device.encode(), byref(program))
        return Function(self, program)


class Result:
    def __init__(self, api, handle):
        self.api, self.handle = api, c_void_p(handle)
        self.view = api.c.ccclResultGetArray(self.handle)

    def read(self, dtype):
        copy = np.empty(self.view.shape[: self.view.rank], dtype)
        self.api.check("ccclResultCopyToHost", self.handle, c_void_p(address(copy)))
        return copy

    def __del__(self):
        self.api.c.ccclResultDestroy(self.handle)


class Function:
    """The only function of a program."""

    def __init__(self, api, program):
        self.api, self.program, self.handle = api, program, c_void_p()
        api.check("ccclProgramLookupFunction", program, None, byref(self.handle))

    def __call__(self, *arrays, stream=None, allocator=None, scratch=None):
        results = (c_void_p * self.api.c.ccclFunctionGetNumResults(self.handle))()
        common = self.handle, *describe(arrays), results, c_size_t(len(results)), c_void_p(stream)
        if allocator is not None:
            self.api.check("ccclFunctionCallWithAllocator", *common, byref(allocator))
        elif scratch is not None:
            memory = c_void_p(address(scratch)), c_size_t(scratch.nbytes)
            self.api.check("ccclFunctionCallWithScratch", *common, *memory)
        else:
            self.api.check("ccclFunctionCall", *common)
        return [Result(self.api, handle) for handle in results]

    def get_scratch_size(self, *arrays):
        size = c_size_t()
        self.api.check(
            "ccclFunctionGetScratchSize", self.handle, *describe(arrays), None, byref(size)
        )
        return size.value

    def destroy(self):
        self.api.c.ccclProgramDestroy(self.program)
