//===- hip_runtime.h - The little of HIP that the example uses ------------===//

#ifndef MOCK_HIP_RUNTIME_H
#define MOCK_HIP_RUNTIME_H

#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(N) __attribute__((amdgpu_flat_work_group_size(1, N)))

struct dim3 {
  dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1) : x(X), y(Y), z(Z) {}
  unsigned x, y, z;
};

extern "C" int __hipPushCallConfiguration(dim3 Grid, dim3 Block,
                                          unsigned long LdsBytes = 0,
                                          void *Stream = nullptr);
extern "C" int hipLaunchKernel(const void *Kernel, dim3 Grid, dim3 Block,
                               void **Arguments, unsigned long LdsBytes,
                               void *Stream);

#endif // MOCK_HIP_RUNTIME_H
