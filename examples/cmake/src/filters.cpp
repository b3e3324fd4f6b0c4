#include "filters.h"

__device__ float Gain = 2;

__device__ float amplify(float Sample) { return Gain * Sample; }

/// Only the kernels that reach this function reserve its LDS.
__device__ float smooth(float Sample) {
  __shared__ float Window[BlockSize];
  unsigned Id = __builtin_amdgcn_workitem_id_x();
  Window[Id] = Sample;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  return (Sample + Window[(Id + 1) % BlockSize]) / 2;
}
