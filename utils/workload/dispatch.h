//===- dispatch.h - The loop of the kernels -------------------------------===//

#ifndef WORKLOAD_DISPATCH_H
#define WORKLOAD_DISPATCH_H

#include "device.h"

/// Copies each batch of work into LDS and hands its function number to \p Call.
template <typename Caller>
INLINE void runBatches(const Arguments &Args, Caller Call) {
  U32 Id = threadId();
  if (Id < MaxPeers) {
    State.Receive[Id] = Args.Connections[Id];
    State.Send[Id] = Args.Connections[MaxPeers + Id];
  }
  if (Id < 64)
    State.RingOrder[Id] = (Args.Rank + Id) % Args.NumRanks;
  State.Abort = Args.Abort;
  State.Rank = Args.Rank;
  State.NumRanks = Args.NumRanks;
  State.Aborted = 0;
  for (U32 I = 0; I != Args.NumBatches; ++I) {
    Batch Next = Args.Batches[I];
    if (Id < Next.NumWorks)
      State.Works[Id] = Args.Works[Next.FirstWork + Id];
    State.NumWorks = Next.NumWorks;
    State.Function = Next.Function;
    barrier();
    Call(State.Function);
    barrier();
  }
}

/// A standalone kernel, which must come through any link unchanged.
KERNEL void fillBuffer(U64 *Buffer, U64 Count, U64 Value) {
  for (U64 I = threadId(); I < Count; I += THREADS)
    Buffer[I] = Value;
}

#endif // WORKLOAD_DISPATCH_H
