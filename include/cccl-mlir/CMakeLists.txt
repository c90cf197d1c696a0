add_subdirectory(Conversion)
add_subdirectory(Dialect/CCCL/IR)
add_subdirectory(Dialect/CCCL/Transforms)
