add_subdirectory(common)
add_subdirectory(cccl-compile)
add_subdirectory(cccl-opt)
add_subdirectory(cccl-run)
