# Arrays as literals and as .npy files.
add_library(CCCLRunArrays STATIC
  Array.cpp
  Dtype.cpp
  ElementLiteral.cpp
  ElementType.cpp
  Encoding.cpp
  Literal.cpp
  Npy.cpp
  PythonLiteral.cpp)
target_link_libraries(CCCLRunArrays PUBLIC CCCLToolsCommon)

add_cccl_tool(cccl-run cccl-run.cpp Outputs.cpp)
target_link_libraries(cccl-run PRIVATE CCCLRunArrays)
