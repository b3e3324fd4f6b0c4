#ifndef EXAMPLE_FILTERS_H
#define EXAMPLE_FILTERS_H

#include <hip/hip_runtime.h>

constexpr unsigned BlockSize = 256;

extern __device__ float Gain;

__device__ float amplify(float Sample);
__device__ float smooth(float Sample);

extern "C" __global__ void amplifyAll(float *Samples);
extern "C" __global__ void smoothAll(float *Samples);

#endif // EXAMPLE_FILTERS_H
