# The libraries that need MLIR name only its headers. They are linked twice:
# with the consumer's MLIR, and with a hidden copy in libcccl-mlir.so.

include(TableGen)
set(MLIR_TABLEGEN_EXE ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen)

function(cccl_install_mlir_library name)
  install(TARGETS ${name} EXPORT mlir-targets COMPONENT mlir
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

add_library(CCCLMLIRHeaders INTERFACE)
target_include_directories(CCCLMLIRHeaders SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS};${PROJECT_BINARY_DIR}/include>")
target_compile_options(CCCLMLIRHeaders INTERFACE
  $<BUILD_INTERFACE:-fno-exceptions>)
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(CCCLMLIRHeaders INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()
target_compile_features(CCCLMLIRHeaders INTERFACE cxx_std_20)
cccl_install_mlir_library(CCCLMLIRHeaders)

add_custom_target(cccl-generated-headers)
add_dependencies(CCCLMLIRHeaders cccl-generated-headers)

# cccl_tablegen(<file.td> <output> <flags>...)
function(cccl_tablegen source output)
  set(LLVM_TARGET_DEFINITIONS ${source})
  tablegen(MLIR ${output} ${ARGN}
           EXTRA_INCLUDES ${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})
  file(RELATIVE_PATH path ${PROJECT_BINARY_DIR}
       ${CMAKE_CURRENT_BINARY_DIR}/${output})
  string(MAKE_C_IDENTIFIER ${path} target)
  add_custom_target(${target} DEPENDS ${TABLEGEN_OUTPUT})
  add_dependencies(cccl-generated-headers ${target})
endfunction()

# Parsing MLIR's headers takes most of a file's compile time, so do it once.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(CCCLPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(CCCLPrecompiled PRIVATE CCCLMLIRHeaders)
target_precompile_headers(CCCLPrecompiled PRIVATE
  <mlir/Conversion/LLVMCommon/Pattern.h>
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Bufferization/IR/Bufferization.h>
  <mlir/Dialect/Complex/IR/Complex.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/GPU/IR/GPUDialect.h>
  <mlir/Dialect/LLVMIR/NVVMDialect.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Tensor/IR/Tensor.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/Pass/PassManager.h>
  <llvm/ADT/TypeSwitch.h>)

# cccl_add_library(<name> <sources>... [DEPENDS <libraries>...])
function(cccl_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" DEPENDS)
  add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC CCCLMLIRHeaders ${arg_DEPENDS})
  target_precompile_headers(${name} REUSE_FROM CCCLPrecompiled)
  set_target_properties(${name} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
  cccl_install_mlir_library(${name})
endfunction()

# A tool from <name>.cpp that uses the system's MLIR.
function(cccl_add_mlir_tool name library)
  add_executable(${name} ${name}.cpp)
  set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  if(TARGET MLIR AND TARGET LLVM)
    target_link_libraries(${name} PRIVATE ${library} MLIR LLVM)
  else()
    target_link_libraries(${name} PRIVATE ${library} cccl-mlir::StaticMLIR)
  endif()
  install(TARGETS ${name} COMPONENT mlir)
endfunction()

# Lets the sources of <target> include "<file>.inc", a literal of the file's text.
function(cccl_embed_text target file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${file}.inc CONTENT "R\"embedded(@text@)embedded\"" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# Lets the sources of <target> include <output>, which has an initializer
# {"name", "text"} for each file.
function(cccl_embed_files target output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(entries)
  foreach(file ${ARGN})
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
