// Three kernels. The compiler cannot see what their callees need.

#include "device.h"

KERNEL void clampAll(float *Data) {
  Data[threadIndex()] = clampUnit(Data[threadIndex()]);
}

KERNEL void medians(float *Out, const float *Rows, int Count) {
  Out[threadIndex()] = sortedMedian(Rows + threadIndex() * Count, Count);
}

KERNEL void determinants(float *Out, const float *Matrices) {
  Out[threadIndex()] = smallDeterminant(Matrices + threadIndex() * 49);
}
