//===- add.cu - The operator that reaches a kernel as LTO-IR --------------===//

extern "C" __device__ void add_f32(const float *a, const float *b, float *sum) {
  *sum = *a + *b;
}
