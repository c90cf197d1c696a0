# The self-contained library: the compiler with its own hidden MLIR and LLVM.
add_library(cccl-mlir SHARED Compile.cpp Inspect.cpp Run.cpp)
target_compile_definitions(cccl-mlir PRIVATE
  CCCL_MLIR_VERSION="${PROJECT_VERSION}")
target_include_directories(cccl-mlir INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(cccl-mlir PRIVATE CCCLCompiler CCCL::StaticMLIR)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
target_link_options(cccl-mlir PRIVATE
  LINKER:--gc-sections LINKER:--no-undefined LINKER:--as-needed
  LINKER:--version-script=${exports})
set_target_properties(cccl-mlir PROPERTIES LINK_DEPENDS ${exports})

install(TARGETS cccl-mlir)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/cccl-mlir-c TYPE INCLUDE)
