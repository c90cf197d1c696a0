include_directories($<TARGET_PROPERTY:CCCLRuntime,INCLUDE_DIRECTORIES>)

# In a folder of its own, so that nothing takes it for the real driver.
add_library(cccl-mock-driver SHARED MockDriver.cpp)
set_target_properties(cccl-mock-driver PROPERTIES
  OUTPUT_NAME cuda
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock-driver)
target_link_libraries(cccl-mock-driver PRIVATE cccl-mlir::CudaHeaders)
# Its functions stay its own, even when a real driver is loaded as well.
target_link_options(cccl-mock-driver PRIVATE LINKER:-Bsymbolic)

add_executable(cccl-runtime-tests
  ArgumentsTest.cpp
  CallTest.cpp
  CallerMemoryTest.cpp
  ChildProcessTest.cpp
  CudaTest.cpp
  DiskCacheTest.cpp
  DriverTest.cpp
  ProgramTest.cpp
  SimulatorTest.cpp
  ToolkitTest.cpp)
add_dependencies(cccl-runtime-tests cccl-mock-driver)
target_compile_definitions(cccl-runtime-tests PRIVATE
  CCCL_MLIR_CUDA_ROOT="${CCCL_MLIR_CUDA_ROOT}"
  CCCL_MLIR_MOCK_DRIVER="$<TARGET_FILE:cccl-mock-driver>")
target_link_libraries(cccl-runtime-tests PRIVATE
  CCCLRuntime cccl-mlir::CudaHeaders GTest::gtest_main ${CMAKE_DL_LIBS})

add_test(NAME cccl-runtime-tests COMMAND cccl-runtime-tests --gtest_brief=1)
