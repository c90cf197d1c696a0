add_executable(cccl-capi-test ProgramTest.c)
set_target_properties(cccl-capi-test PROPERTIES
  C_STANDARD 11
  C_STANDARD_REQUIRED ON
  C_EXTENSIONS OFF)
target_compile_options(cccl-capi-test PRIVATE -pedantic-errors)
target_compile_definitions(cccl-capi-test PRIVATE
  CCCL_MLIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(cccl-capi-test PRIVATE cccl-mlir)

add_test(NAME cccl-capi-test COMMAND cccl-capi-test)
set_tests_properties(cccl-capi-test PROPERTIES ENVIRONMENT_MODIFICATION
  "CCCL_MLIR_DEVICE=set:sim;CCCL_MLIR_BACKEND=unset:")
