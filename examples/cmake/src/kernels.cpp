#include "filters.h"

__global__ __launch_bounds__(BlockSize) void amplifyAll(float *Samples) {
  float &Sample = Samples[__builtin_amdgcn_workitem_id_x()];
  Sample = amplify(Sample);
}

__global__ __launch_bounds__(BlockSize) void smoothAll(float *Samples) {
  float &Sample = Samples[__builtin_amdgcn_workitem_id_x()];
  Sample = smooth(amplify(Sample));
}
