add_library(CCCLRuntime STATIC
  Arguments.cpp
  Call.cpp
  CallerMemory.cpp
  DiskCache.cpp
  DryRun.cpp
  EmbeddedProgram.cpp
  HostAbi.cpp
  HostExecutable.cpp
  Layout.cpp
  Memory.cpp
  ProfilerRange.cpp
  Program.cpp
  SharedLibrary.cpp
  Cub/CubCall.cpp
  Cub/Dispatch.cpp
  Cub/DispatchSorts.cpp
  Cub/Plan.cpp
  Cub/Unit.cpp
  Cuda/CudaArray.cpp
  Cuda/CudaContext.cpp
  Cuda/CudaExecutable.cpp
  Cuda/Driver.cpp
  Cuda/SpareMemory.cpp
  Cuda/Staging.cpp
  Simulator/Fiber.cpp
  Simulator/Grid.cpp
  Simulator/MemoryMap.cpp
  Simulator/Scheduler.cpp
  Simulator/SimulatorExecutable.cpp
  Toolkit/ChildProcess.cpp
  Toolkit/CudaSource.cpp
  Toolkit/Installation.cpp
  Toolkit/LineTable.cpp
  Toolkit/LinkInput.cpp
  Toolkit/Linker.cpp
  Toolkit/Nvrtc.cpp
  Toolkit/Nvvm.cpp)

set_target_properties(CCCLRuntime PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden)
set_source_files_properties(Toolkit/Installation.cpp PROPERTIES
  COMPILE_DEFINITIONS CCCL_MLIR_CUDA_ROOT="${CCCL_MLIR_CUDA_ROOT}")
set_property(SOURCE Cub/Unit.cpp Toolkit/Installation.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS CCCL_MLIR_CCCL_FOLDER="${CCCL_MLIR_CCCL_FOLDER}")
if(CCCL_MLIR_SANITIZE)
  set_source_files_properties(Simulator/Fiber.cpp PROPERTIES
    COMPILE_DEFINITIONS CCCL_MLIR_SANITIZE)
endif()
file(GLOB_RECURSE cub_kernels CONFIGURE_DEPENDS Cub/Kernels/*)
cccl_embed_files(CCCLRuntime CubKernels.inc ${cub_kernels})
cccl_embed_text(CCCLRuntime Cub/Kernel.ll)
target_compile_features(CCCLRuntime PUBLIC cxx_std_20)
target_compile_options(CCCLRuntime PRIVATE -fno-exceptions)
target_include_directories(CCCLRuntime
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

find_package(Threads REQUIRED)
target_link_libraries(CCCLRuntime
  PRIVATE $<BUILD_INTERFACE:cccl-mlir::CudaHeaders> Boost::context Threads::Threads
          ${CMAKE_DL_LIBS})
cccl_install_mlir_library(CCCLRuntime)
