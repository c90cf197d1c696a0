# Four ways to use an install of cccl-mlir:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build

cmake_minimum_required(VERSION 3.25)
project(cccl-mlir-embedding LANGUAGES C CXX)

find_package(cccl-mlir 0.1 REQUIRED COMPONENTS mlir)

# A front end that builds ops in C++, with the system's MLIR.
add_executable(front-end FrontEnd.cpp)
target_link_libraries(front-end PRIVATE cccl-mlir::CCCLCompiler)
target_compile_definitions(front-end PRIVATE
  CCCL_MLIR_RESOURCE_DIR="${CCCL_MLIR_RESOURCE_DIR}")

# The dialect through MLIR's own C API.
add_executable(dialect dialect.c)
target_link_libraries(dialect PRIVATE cccl-mlir::CCCLDialectCAPI MLIRCAPIIR)

# IR text through the self-contained library.
add_executable(jit jit.c)
target_link_libraries(jit PRIVATE cccl-mlir::compiler)

# Code that was compiled ahead of time, with only the runtime.
add_custom_command(OUTPUT squares.o squares.h DEPENDS squares.mlir VERBATIM
  COMMAND cccl-mlir::cccl-compile ${PROJECT_SOURCE_DIR}/squares.mlir
          --arch=host,sm_80,sm_90 --emit=object -o squares.o)
add_executable(ahead-of-time ahead_of_time.c squares.o squares.h)
target_include_directories(ahead-of-time PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(ahead-of-time PRIVATE cccl-mlir::runtime m)
