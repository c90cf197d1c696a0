// Written by benchmarks/tune.py. A line is an `Entry` of Tuning.cpp.

// sm_90, on an NVIDIA H100 80GB HBM3
{Family::Scan, 90, 4, 4, 512, 160, 40, 2, 2 * kMiB},
{Family::Scan, 90, 4, 16, 256, 224, 28, 3, 4 * kMiB},
{Family::Scan, 90, 8, 16, 256, 320, 40, 2, 2 * kMiB},
{Family::Staged, 90, 4, 4, 512, 160, 40, 2, 4 * kMiB},
{Family::Staged, 90, 4, 16, 384, 256, 32, 2, 4 * kMiB},
{Family::Staged, 90, 8, 8, 512, 160, 20, 2, 4 * kMiB},
{Family::Staged, 90, 16, 16, 256, 240, 20, 3, 4 * kMiB},
{Family::Radix, 90, 4, 4, 512, 128, 32, 2, 4 * kMiB},
{Family::Radix, 90, 4, 16, 1024, 128, 16, 1, 4 * kMiB},
{Family::Radix, 90, 8, 8, 1024, 144, 18, 1, 4 * kMiB},
{Family::Radix, 90, 8, 16, 1024, 192, 12, 1, 4 * kMiB},
{Family::Radix, 90, 16, 32, 256, 256, 16, 2, 4 * kMiB},
{Family::MergeSort, 90, 4, 4, 384, 92, 23, 3, 4 * kMiB},
