# Finds the one CCCL release whose internals the CUB back end uses, and puts its
# headers and licence beside the library, both in the build and in an install.

set(pinned_version 3.0.1)
set(pinned_macro "#define CCCL_VERSION 3000001")
set(pinned_wheel nvidia-cuda-cccl==13.0.85)
set(CCCL_MLIR_CCCL_FOLDER cccl-${pinned_version})

set(CCCL_MLIR_CCCL_ROOT "" CACHE PATH
    "The nvidia/cu13 folder of ${pinned_wheel}, or a CUDA 13.0 toolkit")
set(candidates ${CCCL_MLIR_CCCL_ROOT})
if(NOT candidates)
  # When pip builds the package, CMAKE_PREFIX_PATH has the build's wheels.
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND /nvidia/cu13 OUTPUT_VARIABLE candidates)
  list(APPEND candidates ${CCCL_MLIR_CUDA_ROOT})
endif()

set(cccl_headers)
foreach(root ${candidates})
  set(version_file ${root}/include/cccl/cuda/std/__cccl/version.h)
  file(GLOB licences ${root}/EULA.txt
       ${root}/../../nvidia_cuda_cccl-*.dist-info/licenses/License.txt
       ${root}/dist-info/nvidia_cuda_cccl-*/licenses/License.txt)
  if(cccl_headers OR NOT licences OR NOT EXISTS ${version_file})
    continue()
  endif()
  file(STRINGS ${version_file} definition REGEX "^#define CCCL_VERSION ")
  if(definition STREQUAL pinned_macro)
    set(cccl_headers ${root}/include/cccl)
    list(GET licences 0 cccl_licence)
  endif()
endforeach()
if(NOT cccl_headers)
  message(FATAL_ERROR
    "CCCL ${pinned_version} with its licence was not found in ${candidates}. "
    "Run `pip install --target DIR ${pinned_wheel}`, and set "
    "CCCL_MLIR_CCCL_ROOT to DIR/nvidia/cu13.")
endif()
message(STATUS "Found CCCL ${pinned_version}: ${cccl_headers}")

set(CCCL_MLIR_CCCL_COPY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cccl-mlir/${CCCL_MLIR_CCCL_FOLDER})
foreach(library cub cuda nv thrust)
  # The toolkit has nv/ one level up.
  foreach(folder ${cccl_headers}/../${library} ${cccl_headers}/${library})
    if(IS_DIRECTORY ${folder})
      file(REAL_PATH ${folder} source)
    endif()
  endforeach()
  file(COPY ${source} DESTINATION ${CCCL_MLIR_CCCL_COPY}/include)
endforeach()
file(COPY_FILE ${cccl_licence} ${CCCL_MLIR_CCCL_COPY}/License.txt ONLY_IF_DIFFERENT)
install(DIRECTORY ${CCCL_MLIR_CCCL_COPY} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cccl-mlir)
