add_cccl_tool(cccl-compile cccl-compile.cpp SharedLibrary.cpp)
add_dependencies(cccl-compile cccl-mlir-runtime)
