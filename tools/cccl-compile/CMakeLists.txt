add_cccl_tool(cccl-compile cccl-compile.cpp)
