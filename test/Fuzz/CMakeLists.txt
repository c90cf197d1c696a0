# libFuzzer's targets. Without the sanitizers they are only compiled.

include_directories(${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lib/Runtime)

add_library(CCCLFuzzer OBJECT Fuzzer.cpp)

add_library(CCCLFuzzArrays OBJECT ArgumentTypes.cpp)
target_link_libraries(CCCLFuzzArrays PUBLIC CCCLRunArrays)

add_library(CCCLFuzzIr OBJECT IrMutator.cpp IrReader.cpp)
target_link_libraries(CCCLFuzzIr PUBLIC CCCLCompiler)
target_precompile_headers(CCCLFuzzIr REUSE_FROM CCCLPrecompiled)

# cccl_add_fuzzer(<name> <source> <libraries>...)
function(cccl_add_fuzzer name source)
  set(object cccl-fuzz-${name}-object)
  add_library(${object} OBJECT ${source})
  target_link_libraries(${object} PRIVATE ${ARGN})
  if(cccl-mlir::StaticMLIR IN_LIST ARGN)
    target_precompile_headers(${object} REUSE_FROM CCCLPrecompiled)
  endif()
  if(CCCL_MLIR_SANITIZE)
    add_executable(cccl-fuzz-${name})
    target_link_libraries(cccl-fuzz-${name} PRIVATE ${object} CCCLFuzzer ${ARGN})
    target_link_options(cccl-fuzz-${name} PRIVATE
      -fsanitize=fuzzer LINKER:--gc-sections)
  endif()
endfunction()

cccl_add_fuzzer(cache CacheFuzzer.cpp CCCLRuntime)
cccl_add_fuzzer(link-input LinkInputFuzzer.cpp CCCLRuntime cccl-mlir::CudaHeaders)
cccl_add_fuzzer(literal LiteralFuzzer.cpp CCCLFuzzArrays)
cccl_add_fuzzer(npy NpyFuzzer.cpp CCCLFuzzArrays)
cccl_add_fuzzer(pipeline PipelineFuzzer.cpp CCCLFuzzIr cccl-mlir::StaticMLIR)
cccl_add_fuzzer(program ProgramFuzzer.cpp CCCLCompiler cccl-mlir::StaticMLIR)
cccl_add_fuzzer(syntax SyntaxFuzzer.cpp CCCLFuzzIr cccl-mlir::StaticMLIR)

if(CCCL_MLIR_SANITIZE)
  # Only the parsers report their coverage, which would slow the other tests.
  set(coverage -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  target_compile_options(CCCLDialect PRIVATE ${coverage})
  target_compile_options(CCCLRunArrays PRIVATE ${coverage})
  set(lib ${PROJECT_SOURCE_DIR}/lib)
  set_property(
    SOURCE ${lib}/Compiler/Options.cpp ${lib}/Compiler/Recipe.cpp
           ${lib}/Runtime/Cub/Unit.cpp ${lib}/Runtime/DiskCache.cpp
           ${lib}/Runtime/Toolkit/LinkInput.cpp
    TARGET_DIRECTORY CCCLCompiler CCCLRuntime
    APPEND PROPERTY COMPILE_OPTIONS ${coverage})
endif()
