// A matrix times one of 16 columns, a tile at a time through LDS. `tiles` is the length of a row, in tiles.
// gcnfuzz-group: 256
#ifndef __global__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#endif

__device__ static void meet() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

extern "C" __global__ void tiled_product(const float *left, const float *right, float *product, unsigned tiles) {
  constexpr unsigned side = 16;
  __shared__ float rows[side][side], columns[side][side];
  unsigned x = __builtin_amdgcn_workitem_id_x() % side, y = __builtin_amdgcn_workitem_id_x() / side;
  unsigned width = tiles * side, row = __builtin_amdgcn_workgroup_id_x() * side + y;

  float sum = 0;
  for (unsigned tile = 0; tile < tiles; tile++) {
    rows[y][x] = left[row * width + tile * side + x];
    columns[y][x] = right[(tile * side + y) * side + x];
    meet();
    for (unsigned k = 0; k < side; k++)
      sum += rows[y][k] * columns[k][x];
    meet();
  }
  product[row * side + x] = sum;
}
