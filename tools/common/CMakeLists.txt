add_library(CCCLToolsCommon STATIC Files.cpp Tool.cpp)
target_include_directories(CCCLToolsCommon PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(CCCLToolsCommon PUBLIC cccl-mlir cccl-mlir::LLVMSupport)

# Adds and installs a tool that reaches the compiler through the C API alone.
function(add_cccl_tool name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE CCCLToolsCommon)
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
  file(RELATIVE_PATH libdir ${CMAKE_INSTALL_FULL_BINDIR}
       ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/${libdir}")
  install(TARGETS ${name} EXPORT c-targets)
endfunction()
