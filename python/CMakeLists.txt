# On its own, this folder builds the package for one more Python, against a
# library that is already built: cmake -S python -DCCCL_MLIR_LIBRARY=...
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(cccl-mlir-python LANGUAGES CXX)
  if(NOT EXISTS "${CCCL_MLIR_LIBRARY}")
    message(FATAL_ERROR "Set CCCL_MLIR_LIBRARY to the path of libcccl-mlir.so")
  endif()
  include(../cmake/BuildSettings.cmake)
  add_library(cccl-mlir SHARED IMPORTED)
  set_target_properties(cccl-mlir PROPERTIES
    IMPORTED_LOCATION ${CCCL_MLIR_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${CMAKE_SOURCE_DIR}/../include)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind REQUIRED CONFIG)

# The package in the build tree: the module, and links to the Python sources.
set(package_dir ${PROJECT_BINARY_DIR}/python/cccl_mlir)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
     RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cccl_mlir
     cccl_mlir/*.py cccl_mlir/*.pyi cccl_mlir/py.typed)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package_dir}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cccl_mlir/${source}
       ${package_dir}/${source} SYMBOLIC)
  install(FILES cccl_mlir/${source} DESTINATION cccl_mlir/${folder}
          COMPONENT python EXCLUDE_FROM_ALL)
endforeach()

nanobind_add_module(cccl-mlir-python NOMINSIZE NB_SUPPRESS_WARNINGS
  NB_DOMAIN cccl_mlir
  native/BorrowedArray.cpp
  native/CudaArrayInterface.cpp
  native/DLPack.cpp
  native/DeviceArray.cpp
  native/Function.cpp
  native/Module.cpp
  native/NumPy.cpp
  native/Parameter.cpp
  native/PreparedCall.cpp
  native/Steps.cpp
  native/Stream.cpp
  native/Support.cpp)
target_link_libraries(cccl-mlir-python PRIVATE cccl-mlir Python::NumPy)
set_target_properties(cccl-mlir-python PROPERTIES
  OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY ${package_dir}
  INSTALL_RPATH $ORIGIN/lib)
install(TARGETS cccl-mlir-python
        LIBRARY DESTINATION cccl_mlir COMPONENT python EXCLUDE_FROM_ALL)

# A wheel carries the library. scripts/bundle links to the tools' copy instead.
if(SKBUILD)
  install(TARGETS cccl-mlir
          LIBRARY DESTINATION cccl_mlir/lib COMPONENT python EXCLUDE_FROM_ALL
                  NAMELINK_SKIP)
  install(DIRECTORY ${CCCL_MLIR_CCCL_COPY} DESTINATION cccl_mlir/lib/cccl-mlir
          COMPONENT python EXCLUDE_FROM_ALL)
endif()
