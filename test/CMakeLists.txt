# What ctest runs. The other folders here are pytest's.
add_subdirectory(CAPI)
add_subdirectory(Fuzz)
add_subdirectory(Runtime)

# Install/ builds this against an install. Here, the linter finds its flags.
add_library(cccl-front-end-example OBJECT
  ${PROJECT_SOURCE_DIR}/examples/embedding/FrontEnd.cpp)
target_link_libraries(cccl-front-end-example PRIVATE CCCLMLIRHeaders)
target_compile_definitions(cccl-front-end-example PRIVATE
  CCCL_MLIR_RESOURCE_DIR="")

find_program(LLVM_EXTERNAL_LIT NAMES lit llvm-lit NAMES_PER_DIR
             HINTS ${LLVM_TOOLS_BINARY_DIR} DOC "The lit command")
if(NOT LLVM_EXTERNAL_LIT OR NOT EXISTS ${LLVM_TOOLS_BINARY_DIR}/FileCheck)
  message(FATAL_ERROR
    "The tests need lit, and FileCheck in ${LLVM_TOOLS_BINARY_DIR}. On Debian, "
    "install llvm-22-tools. Elsewhere, build LLVM with LLVM_INSTALL_UTILS and "
    "set LLVM_EXTERNAL_LIT, or set CCCL_MLIR_BUILD_TESTS to OFF.")
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME cccl-lit-tests COMMAND ${LLVM_EXTERNAL_LIT} --succinct --verbose
                                     ${CMAKE_CURRENT_BINARY_DIR})
