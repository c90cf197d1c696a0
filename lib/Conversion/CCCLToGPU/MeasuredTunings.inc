// Written by benchmarks/tune.py. A line is an `Entry` of Tuning.cpp.

// sm_90, on an NVIDIA H100 80GB HBM3
{Family::Scan, 90, 4, 4, 512, 160, 40, 2, 4 * kMiB},
{Family::Scan, 90, 4, 16, 512, 160, 20, 2, 4 * kMiB},
{Family::Scan, 90, 8, 16, 256, 320, 40, 2, 4 * kMiB},
{Family::Staged, 90, 4, 4, 512, 160, 40, 2, 4 * kMiB},
{Family::Staged, 90, 4, 16, 512, 192, 24, 2, 4 * kMiB},
{Family::Staged, 90, 8, 8, 256, 384, 48, 2, 4 * kMiB},
{Family::Staged, 90, 16, 16, 512, 192, 16, 2, 4 * kMiB},
{Family::Radix, 90, 4, 4, 512, 128, 32, 2, 4 * kMiB},
{Family::Radix, 90, 4, 16, 512, 160, 20, 2, 4 * kMiB},
{Family::Radix, 90, 8, 8, 512, 160, 20, 2, 4 * kMiB},
{Family::Radix, 90, 8, 16, 512, 192, 12, 2, 4 * kMiB},
{Family::Radix, 90, 16, 32, 384, 192, 12, 2, 4 * kMiB},
{Family::MergeSort, 90, 4, 4, 256, 92, 23, 4, 0 * kMiB},
