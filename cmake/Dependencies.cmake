# MLIR. Its version file accepts only one minor release, so we check the major
# version here. CMake reads MLIR_DIR from the environment too.
string(CONCAT mlir_advice
  "On Debian, install libmlir-22-dev, mlir-22-tools, llvm-22-dev and "
  "llvm-22-tools. Elsewhere, set MLIR_DIR to the folder of MLIR 22 that holds "
  "MLIRConfig.cmake.")
if(NOT MLIR_DIR AND NOT "$ENV{MLIR_DIR}" STREQUAL "")
  set(MLIR_DIR $ENV{MLIR_DIR} CACHE PATH "The folder of MLIRConfig.cmake" FORCE)
endif()
# Otherwise find_package would replace a mistyped folder without a word.
if(MLIR_DIR AND NOT EXISTS ${MLIR_DIR}/MLIRConfig.cmake)
  message(FATAL_ERROR
    "MLIR_DIR is ${MLIR_DIR}, which has no MLIRConfig.cmake. ${mlir_advice}")
endif()
find_package(MLIR QUIET CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT MLIR_FOUND)
  message(FATAL_ERROR "MLIR 22 was not found. ${mlir_advice}")
elseif(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "Expected MLIR 22, but ${MLIR_DIR} has MLIR "
                      "${LLVM_PACKAGE_VERSION}. ${mlir_advice}")
endif()
message(STATUS "Found MLIR ${LLVM_PACKAGE_VERSION}: ${MLIR_DIR}")
list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})

find_package(CudaHeaders 13...<14 REQUIRED)

# Static, so that an install runs where Boost is absent.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context)

if(CCCL_MLIR_BUILD_TESTS)
  find_package(GTest REQUIRED)
endif()
