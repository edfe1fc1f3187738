// Blends two arrays element by element, and clamps the result: one load from each and a store for a thread.
// gcnfuzz-group: 256
#ifndef __global__
#define __global__ __attribute__((global))
#endif

extern "C" __global__ void clamped_blend(const float *from, const float *to, float *out, float share) {
  unsigned i = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
  out[i] = __builtin_fminf(__builtin_fmaxf(from[i] + share * (to[i] - from[i]), -8), 8);
}
