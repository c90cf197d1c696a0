# ASan and UBSan for our code, beside an MLIR that has neither.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "CCCL_MLIR_SANITIZE needs clang, but the compiler is "
                      "${CMAKE_CXX_COMPILER_ID}.")
endif()

# A process has one copy of the runtime, however many of our libraries it loads.
# A program that was built without it, such as Python, must preload it.
foreach(name libclang_rt.asan.so libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
                  OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(EXISTS ${path})
    set(CCCL_MLIR_SANITIZER_RUNTIME ${path})
  endif()
endforeach()
if(NOT CCCL_MLIR_SANITIZER_RUNTIME)
  message(FATAL_ERROR "The sanitizers' runtime was not found. On Debian, "
                      "install libclang-rt-22-dev.")
endif()
cmake_path(GET CCCL_MLIR_SANITIZER_RUNTIME PARENT_PATH runtime_folder)
set(CCCL_MLIR_SANITIZER_LINK_OPTIONS
    -fsanitize=address,undefined -shared-libsan -Wl,-rpath,${runtime_folder})
add_link_options(${CCCL_MLIR_SANITIZER_LINK_OPTIONS})

add_compile_options(
  -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
  # It reads the bytes before a function, which the JIT may not have mapped.
  -fno-sanitize=function
  # Each of the simulator's fibers would get a second stack, and never free it.
  -fsanitize-address-use-after-return=never)
add_compile_definitions(
  _GLIBCXX_ASSERTIONS
  # LLVM's inline allocators would poison slabs that its own code then hands out.
  __asan_poison_memory_region=__asan_unpoison_memory_region)

configure_file(cmake/with-sanitizers.in with-sanitizers @ONLY)

# The tests run nvcc, whose compilers crash if ASan is preloaded.
find_program(CCCL_MLIR_NVCC nvcc HINTS ${CCCL_MLIR_CUDA_ROOT}/bin)
if(CCCL_MLIR_NVCC)
  file(GENERATE OUTPUT unsanitized/nvcc
    CONTENT "#!/bin/sh\nunset LD_PRELOAD\nexec '${CCCL_MLIR_NVCC}' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()
