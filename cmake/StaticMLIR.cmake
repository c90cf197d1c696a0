# MLIR's and LLVM's archives, named by path. A distribution's imported targets
# would pull in libLLVM.so.

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
set(system_libraries Threads::Threads ${CMAKE_DL_LIBS} ZLIB::ZLIB)
if(LLVM_ENABLE_ZSTD)
  list(APPEND system_libraries zstd::libzstd_static)
endif()

# The linker takes from these only what is used.
function(cccl_import_archives name)
  list(TRANSFORM ARGN PREPEND ${LLVM_LIBRARY_DIR}/lib)
  list(TRANSFORM ARGN APPEND .a)
  file(GLOB archives ${ARGN})
  if(NOT archives)
    message(FATAL_ERROR "${LLVM_LIBRARY_DIR} has no static libraries of MLIR "
                        "and LLVM, which libcccl-mlir.so is made from.")
  endif()
  list(FILTER archives EXCLUDE REGEX "Test|TableGen|Tblgen|Main|CAPI|Fuzz")
  list(JOIN archives "," archives)
  add_library(${name} INTERFACE IMPORTED)
  target_include_directories(${name} INTERFACE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(${name} INTERFACE
    "$<LINK_GROUP:RESCAN,${archives}>" ${system_libraries})
endfunction()

cccl_import_archives(cccl-mlir::StaticMLIR MLIR* LLVM*)
cccl_import_archives(cccl-mlir::LLVMSupport LLVMSupport LLVMDemangle)
