// One function that needs next to nothing, and one that needs a deep stack.

#include "device.h"

DEVICE float clampUnit(float Value) {
  return Value < 0 ? 0 : Value > 1 ? 1 : Value;
}

// Count is from 1 to 400.
DEVICE float sortedMedian(const float *Values, int Count) {
  float Sorted[400];
  for (int I = 0; I < Count; ++I) {
    int At = I;
    for (; At > 0 && Sorted[At - 1] > Values[I]; --At)
      Sorted[At] = Sorted[At - 1];
    Sorted[At] = Values[I];
  }
  return Sorted[Count / 2];
}
