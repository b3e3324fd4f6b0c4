#include "filters.h"

int main() {
  float *Samples = nullptr; // The mock runtime has no memory to give.
  amplifyAll<<<1, BlockSize>>>(Samples);
  smoothAll<<<1, BlockSize>>>(Samples);
}
