# The headers, and the package that find_package(cccl-mlir) reads. It has no
# absolute path of the install, which can therefore be moved.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cccl-mlir)

install(FILES include/cccl-mlir-c/Compiler.h include/cccl-mlir-c/Runtime.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cccl-mlir-c)
install(EXPORT c-targets NAMESPACE cccl-mlir:: DESTINATION ${package_dir})

install(FILES include/cccl-mlir-c/Dialect.h COMPONENT mlir
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cccl-mlir-c)
# What only our own libraries share is no API.
set(private_headers
  "/(CCCLToGPU|CCCLToLoops)$"
  "/(CCCLToLLVM/Symbols|Transforms/(Decompose|NormalForm))\\.h$"
  "/Utils/(Arrays|Groups|KernelNames|Keys|Operators|Remarks|Words)\\.h$"
  "/Runtime/(Cub|DiskCache|Encoding|HostAbi|ProfilerRange|SimulatorAbi)\\.h$")
list(JOIN private_headers | private_headers)
install(DIRECTORY include/cccl-mlir ${PROJECT_BINARY_DIR}/include/cccl-mlir
        TYPE INCLUDE COMPONENT mlir
        FILES_MATCHING PATTERN *.h PATTERN *.inc PATTERN *.td
                       PATTERN CMakeFiles EXCLUDE
                       REGEX "${private_headers}" EXCLUDE)
install(EXPORT mlir-targets NAMESPACE cccl-mlir:: COMPONENT mlir
        DESTINATION ${package_dir})
install(FILES cmake/StaticMLIR.cmake COMPONENT mlir DESTINATION ${package_dir})

set(CCCL_MLIR_RESOURCE_DIR ${CMAKE_INSTALL_LIBDIR}/cccl-mlir)
configure_package_config_file(cmake/cccl-mlir-config.cmake.in
  cccl-mlir-config.cmake INSTALL_DESTINATION ${package_dir}
  PATH_VARS CCCL_MLIR_RESOURCE_DIR CMAKE_INSTALL_INCLUDEDIR)
# No release breaks a program that was written against an earlier one.
write_basic_package_version_file(cccl-mlir-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/cccl-mlir-config.cmake
              ${PROJECT_BINARY_DIR}/cccl-mlir-config-version.cmake
        DESTINATION ${package_dir})
