# A plugin must share its host's MLIR, so that must be a shared library.
if(NOT TARGET MLIR OR NOT TARGET LLVM)
  message(STATUS "This MLIR has no libMLIR.so, so no plugin is built")
  return()
endif()

add_library(cccl-mlir-plugin MODULE cccl-plugin.cpp)
target_compile_definitions(cccl-mlir-plugin PRIVATE
  CCCL_MLIR_VERSION="${PROJECT_VERSION}")
target_link_libraries(cccl-mlir-plugin PRIVATE CCCLPipelines MLIR LLVM)
target_link_options(cccl-mlir-plugin PRIVATE LINKER:--no-undefined)
set_target_properties(cccl-mlir-plugin PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cccl-mlir-plugin COMPONENT mlir
        DESTINATION ${CMAKE_INSTALL_LIBDIR})
