cccl_add_library(CCCLToGPU
  CCCLToGPU.cpp
  DeviceMap.cpp
  DeviceReduce.cpp
  DeviceScan.cpp
  Kernel.cpp
  OutlineKernels.cpp
  PlaceOnDevice.cpp
  SeparateDeviceCode.cpp
  TileAccess.cpp
  TileTree.cpp
  Tuning.cpp
  Warp.cpp
  WarpTile.cpp
  DEPENDS CCCLToLoops CCCLTransforms CCCLUtils)
