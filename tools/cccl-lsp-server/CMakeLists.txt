cccl_add_mlir_tool(cccl-lsp-server CCCLDialect)
