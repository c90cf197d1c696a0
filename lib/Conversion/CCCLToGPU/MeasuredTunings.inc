// Written by benchmarks/tune.py. A line is an `Entry` of Tuning.cpp.

// sm_90, on an NVIDIA H200
{Family::Scan, 90, 4, 4, 512, 160, 40, 2, 4 * kMiB},
{Family::Scan, 90, 4, 16, 256, 224, 28, 3, 4 * kMiB},
{Family::Scan, 90, 8, 16, 256, 320, 40, 2, 4 * kMiB},
{Family::Staged, 90, 4, 4, 512, 192, 48, 2, 4 * kMiB},
{Family::Staged, 90, 4, 16, 256, 256, 32, 3, 8 * kMiB},
{Family::Staged, 90, 8, 8, 512, 160, 20, 2, 4 * kMiB},
{Family::Staged, 90, 16, 16, 256, 240, 20, 3, 4 * kMiB},
{Family::Radix, 90, 4, 4, 384, 160, 40, 2, 4 * kMiB},
{Family::Radix, 90, 4, 16, 1024, 176, 22, 1, 4 * kMiB},
{Family::Radix, 90, 8, 8, 512, 144, 18, 2, 4 * kMiB},
{Family::Radix, 90, 8, 16, 1024, 192, 12, 1, 4 * kMiB},
{Family::Radix, 90, 16, 32, 256, 256, 16, 2, 4 * kMiB},
{Family::MergeSort, 90, 4, 4, 256, 84, 21, 5, 4 * kMiB},
