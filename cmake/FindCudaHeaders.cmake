# Finds the headers of the CUDA libraries that the runtime loads at first use,
# and defines the target cccl-mlir::CudaHeaders.
#
# CCCL_MLIR_CUDA_ROOT is a CUDA toolkit, or the nvidia/cu13 folder of NVIDIA's
# wheels. CMake's FindCUDAToolkit is of no use here, because it needs nvcc.

set(CCCL_MLIR_CUDA_ROOT "$ENV{CCCL_MLIR_CUDA_ROOT}" CACHE PATH
    "A CUDA 13 toolkit, or the nvidia/cu13 folder of NVIDIA's wheels")
if(NOT CCCL_MLIR_CUDA_ROOT)
  # When pip builds the package, CMAKE_PREFIX_PATH has the build's wheels.
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND /nvidia/cu13 OUTPUT_VARIABLE wheels)
  unset(CCCL_MLIR_CUDA_ROOT CACHE)
  find_path(CCCL_MLIR_CUDA_ROOT include/cuda.h NO_DEFAULT_PATH
    PATHS ${wheels} ENV CUDA_HOME ENV CUDA_PATH
          /usr/local/cuda-13 /usr/local/cuda /opt/cuda /usr
    DOC "A CUDA 13 toolkit, or the nvidia/cu13 folder of NVIDIA's wheels")
endif()

set(header_variables)
set(CudaHeaders_INCLUDE_DIRS)
foreach(header cuda nvvm nvJitLink nvrtc nvtx3/nvToolsExt)
  find_path(${header}.h ${header}.h NO_CACHE NO_DEFAULT_PATH
            PATHS ${CCCL_MLIR_CUDA_ROOT} PATH_SUFFIXES include nvvm/include)
  list(APPEND header_variables ${header}.h)
  list(APPEND CudaHeaders_INCLUDE_DIRS ${${header}.h})
endforeach()
list(REMOVE_DUPLICATES CudaHeaders_INCLUDE_DIRS)

if(cuda.h)
  file(STRINGS ${cuda.h}/cuda.h definition REGEX "^#define CUDA_VERSION ")
  string(REGEX MATCH "[0-9]+" number "${definition}")
  math(EXPR major "${number} / 1000")
  math(EXPR minor "${number} % 1000 / 10")
  set(CudaHeaders_VERSION ${major}.${minor})
endif()

string(CONCAT cuda_advice
  "Set CCCL_MLIR_CUDA_ROOT to a CUDA 13 toolkit, or to the nvidia/cu13 folder "
  "that `pip install -r scripts/requirements-cuda.txt` makes.")
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(CudaHeaders
  REQUIRED_VARS CCCL_MLIR_CUDA_ROOT ${header_variables}
  VERSION_VAR CudaHeaders_VERSION HANDLE_VERSION_RANGE
  REASON_FAILURE_MESSAGE ${cuda_advice})

if(CudaHeaders_FOUND AND NOT TARGET cccl-mlir::CudaHeaders)
  add_library(cccl-mlir::CudaHeaders INTERFACE IMPORTED)
  target_include_directories(cccl-mlir::CudaHeaders
                             INTERFACE ${CudaHeaders_INCLUDE_DIRS})
endif()
