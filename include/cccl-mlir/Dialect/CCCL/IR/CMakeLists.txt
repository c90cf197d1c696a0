cccl_tablegen(CCCLBase.td CCCLDialect.h.inc -gen-dialect-decls)
cccl_tablegen(CCCLBase.td CCCLDialect.cpp.inc -gen-dialect-defs)
cccl_tablegen(CCCLAttrs.td CCCLAttrs.h.inc -gen-attrdef-decls
              -attrdefs-dialect=cccl)
cccl_tablegen(CCCLAttrs.td CCCLAttrs.cpp.inc -gen-attrdef-defs
              -attrdefs-dialect=cccl)
cccl_tablegen(CCCLTypes.td CCCLTypes.h.inc -gen-typedef-decls
              -typedefs-dialect=cccl)
cccl_tablegen(CCCLTypes.td CCCLTypes.cpp.inc -gen-typedef-defs
              -typedefs-dialect=cccl)
cccl_tablegen(CCCLInterfaces.td CCCLInterfaces.h.inc -gen-op-interface-decls)
cccl_tablegen(CCCLInterfaces.td CCCLInterfaces.cpp.inc -gen-op-interface-defs)
cccl_tablegen(CCCLOps.td CCCLOps.h.inc -gen-op-decls)
cccl_tablegen(CCCLOps.td CCCLOps.cpp.inc -gen-op-defs)
cccl_tablegen(CCCLAttrs.td CCCLEnums.h.inc -gen-enum-decls)
cccl_tablegen(CCCLAttrs.td CCCLEnums.cpp.inc -gen-enum-defs)
