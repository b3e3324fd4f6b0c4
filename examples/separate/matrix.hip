// A function that keeps a 7 x 7 matrix in registers.

#include "device.h"

DEVICE float smallDeterminant(const float *Matrix) {
  constexpr int N = 7;
  float A[N][N];
#pragma unroll
  for (int I = 0; I < N * N; ++I)
    A[I / N][I % N] = Matrix[I];

  float Product = 1;
#pragma unroll
  for (int Pivot = 0; Pivot < N; ++Pivot) {
    Product *= A[Pivot][Pivot];
#pragma unroll
    for (int Row = Pivot + 1; Row < N; ++Row) {
      float Factor = A[Row][Pivot] / A[Pivot][Pivot];
#pragma unroll
      for (int Column = Pivot; Column < N; ++Column)
        A[Row][Column] -= Factor * A[Pivot][Column];
    }
  }
  return Product;
}
