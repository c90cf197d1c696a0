// Written by benchmarks/tune.py. A line is an `Entry` of Tuning.cpp.

// sm_90, on an NVIDIA H200
{Family::Scan, 90, 4, 4, 256, 160, 40, 4, 4 * kMiB},
{Family::Scan, 90, 4, 16, 512, 160, 20, 2, 8 * kMiB},
{Family::Scan, 90, 8, 16, 256, 320, 40, 2, 4 * kMiB},
{Family::Staged, 90, 4, 4, 512, 160, 40, 2, 4 * kMiB},
{Family::Staged, 90, 4, 16, 512, 192, 24, 2, 4 * kMiB},
{Family::Staged, 90, 8, 8, 512, 160, 20, 2, 4 * kMiB},
{Family::Staged, 90, 16, 16, 256, 240, 20, 3, 4 * kMiB},
{Family::Radix, 90, 4, 4, 384, 96, 24, 3, 4 * kMiB},
{Family::Radix, 90, 4, 16, 1024, 144, 18, 1, 4 * kMiB},
{Family::Radix, 90, 8, 8, 512, 144, 18, 2, 4 * kMiB},
{Family::Radix, 90, 8, 16, 512, 192, 12, 2, 4 * kMiB},
{Family::Radix, 90, 16, 32, 256, 256, 16, 2, 4 * kMiB},
{Family::MergeSort, 90, 4, 4, 512, 68, 17, 3, 4 * kMiB},
