add_library(CCCLRuntimeCAPI OBJECT Runtime/Inspect.cpp Runtime/Run.cpp)
target_compile_definitions(CCCLRuntimeCAPI PRIVATE
  CCCL_MLIR_VERSION="${PROJECT_VERSION}")
target_compile_options(CCCLRuntimeCAPI PRIVATE -fno-exceptions)

# A shared library with the runtime's C API, which exports nothing but C.
function(cccl_add_c_library name exported_name)
  add_library(${name} SHARED ${ARGN} $<TARGET_OBJECTS:CCCLRuntimeCAPI>)
  target_include_directories(${name} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
  # A process may hold both libraries, and each must keep to its own runtime.
  target_link_options(${name} PRIVATE
    LINKER:-Bsymbolic LINKER:--gc-sections LINKER:--no-undefined
    LINKER:--as-needed LINKER:--version-script=${exports})
  set_target_properties(${name} PROPERTIES
    EXPORT_NAME ${exported_name} LINK_DEPENDS ${exports})
  install(TARGETS ${name} EXPORT c-targets
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

# What code that was compiled ahead of time links to.
cccl_add_c_library(cccl-mlir-runtime runtime)
target_link_libraries(cccl-mlir-runtime PRIVATE CCCLRuntime)

# The self-contained library: the compiler with its own hidden MLIR and LLVM.
cccl_add_c_library(cccl-mlir compiler Compiler/Compile.cpp)
target_link_libraries(cccl-mlir PRIVATE CCCLCompiler cccl-mlir::StaticMLIR)

# For users of MLIR's own C API, with their MLIR.
cccl_add_library(CCCLDialectCAPI Dialect/Dialect.cpp DEPENDS CCCLPipelines)
