cccl_add_mlir_tool(cccl-opt CCCLPipelines)
