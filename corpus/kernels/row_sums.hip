// Each group sums one row of a matrix, scaled: across each wave by shuffles, and then across waves in LDS.
// It uses clang's builtins in place of hip_runtime.h, so that it compiles without ROCm.
// gcnfuzz-group: 256
#ifndef __global__
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#endif

extern "C" __global__ void row_sums(const float *matrix, float *sums, int columns, float scale) {
  constexpr int threads = 256, span = 32;
  __shared__ float partial[threads / span];
  int thread = __builtin_amdgcn_workitem_id_x(), row = __builtin_amdgcn_workgroup_id_x();

  float sum = 0;
  for (int column = thread; column < columns; column += threads)
    sum += scale * matrix[row * columns + column];
  for (int distance = span / 2; distance; distance /= 2)
    sum += __builtin_bit_cast(float, __builtin_amdgcn_ds_bpermute(4 * (thread ^ distance), __builtin_bit_cast(int, sum)));
  if (thread % span == 0)
    partial[thread / span] = sum;

  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");

  if (thread == 0) {
    for (int i = 1; i < threads / span; i++)
      sum += partial[i];
    sums[row] = sum;
  }
}
