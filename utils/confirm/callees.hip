// Compiled for the GPU, and for the host to get the expected results.

#include "program.h"

static DEVICE unsigned inRegisters(unsigned Value, unsigned Rounds) {
  constexpr unsigned Count = 96;
  unsigned State[Count];
#pragma unroll
  for (unsigned I = 0; I != Count; ++I)
    State[I] = Value * (2 * I + 3);
#pragma nounroll
  while (Rounds--) {
#pragma unroll
    for (unsigned I = 0; I != Count; ++I)
      State[I] = (State[I] ^ State[(I + Count - 1) % Count]) + I;
  }
#pragma unroll
  for (unsigned I = 0; I != Count; ++I)
    Value += State[I];
  return Value;
}

static DEVICE unsigned onStack(unsigned Value, unsigned Rounds) {
  constexpr unsigned Count = 128;
  volatile unsigned State[Count];
  for (unsigned I = 0; I != Count; ++I)
    State[I] = Value * (2 * I + 3);
  while (Rounds--)
    Value = (Value >> 3) + State[Value % Count];
  return Value;
}

static DEVICE unsigned (*const Steps[])(unsigned, unsigned) = {inRegisters,
                                                               onStack};

DEVICE unsigned scramble(unsigned Value, unsigned Rounds) {
  unsigned First = Value & 1;
  return Steps[1 - First](Steps[First](Value, Rounds), Rounds) + 1;
}

#ifdef __HIP__
DEVICE unsigned mirror(unsigned Value) {
  static SHARED unsigned Values[GroupSize];
  unsigned Local = __builtin_amdgcn_workitem_id_x();
  Values[Local] = Value;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  return Values[GroupSize - 1 - Local];
}
#endif
