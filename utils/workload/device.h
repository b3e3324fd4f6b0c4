//===- device.h - State shared by a synthetic collective library ----------===//
//
// The library exists to be compiled and linked. It has the shape of RCCL's
// device code, but nothing launches it and it talks to no peer.
//
//===----------------------------------------------------------------------===//

#ifndef WORKLOAD_DEVICE_H
#define WORKLOAD_DEVICE_H

#define DEVICE __attribute__((device))
#define INLINE __attribute__((device, always_inline)) inline
#define NOINLINE __attribute__((device, noinline))
#define SHARED __attribute__((shared, aligned(16)))
#define KERNEL                                                                 \
  __attribute__((global, amdgpu_flat_work_group_size(1, THREADS),              \
                 amdgpu_waves_per_eu(1)))

using U8 = unsigned char;
using U16 = unsigned short;
using U32 = unsigned;
using U64 = unsigned long;

constexpr int MaxWarps = THREADS / WAVE;
constexpr int WarpScratchBytes = WAVE * 64 + 16;
constexpr int MaxPeers = 3;

struct Connection {
  char *Buffer;
  U64 *Head;
  U64 *Tail;
  U64 Step;
};

struct Work {
  const char *Input;
  char *Output;
  U64 Count;
  U64 ChunkCount;
  U64 Scalar;
  U32 Root;
  U32 Flags;
  U64 Reserved[2];
};

struct Batch {
  U32 FirstWork;
  U16 NumWorks;
  U16 Function;
};

struct Arguments {
  const Work *Works;
  const Connection *Connections;
  U32 *Abort;
  U32 NumBatches;
  U32 Rank;
  U32 NumRanks;
  Batch Batches[507];
};

struct WarpState {
  const char *Sources[MaxPeers + 1];
  char *Destinations[MaxPeers + 1];
  U64 Barrier;
};

struct alignas(16) SharedState {
  U32 *Abort;
  U32 Rank;
  U32 NumRanks;
  U16 Function;
  U16 NumWorks;
  U32 Aborted;
  Connection Receive[MaxPeers];
  Connection Send[MaxPeers];
  int RingOrder[64];
  WarpState Warps[8];
  Work Works[16];
};

#if defined(RCCL_DEVICE_LINKER) || defined(DISPATCHER)
#define STORAGE
#else
#define STORAGE extern
#endif
STORAGE SHARED SharedState State;
STORAGE SHARED U64 WarpScratch[MaxWarps * WarpScratchBytes / 8];

INLINE U32 threadId() { return __builtin_amdgcn_workitem_id_x(); }

INLINE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

template <typename T> INLINE T loadRelaxed(const T *Address) {
  return __hip_atomic_load(Address, __ATOMIC_RELAXED,
                           __HIP_MEMORY_SCOPE_SYSTEM);
}

template <typename T> INLINE void storeRelease(T *Address, T Value) {
  __hip_atomic_store(Address, Value, __ATOMIC_RELEASE,
                     __HIP_MEMORY_SCOPE_SYSTEM);
}

/// File-local, as the routines of the device libraries are: every unit that
/// asserts has a copy.
static NOINLINE void sendToHost(const char *Text, U64 Value) {
  constexpr int HostcallSlot = 10;
  U64 *Buffer =
      ((U64 *const *)__builtin_amdgcn_implicitarg_ptr())[HostcallSlot];
  do {
    U64 Slot = loadRelaxed(Buffer);
    while (!__hip_atomic_compare_exchange_strong(
        Buffer, &Slot, Slot + 8, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED,
        __HIP_MEMORY_SCOPE_SYSTEM))
      __builtin_amdgcn_s_sleep(1);
    U64 *Packet = Buffer + 8 + Slot % 4096;
#pragma unroll
    for (int Word = 1; Word != 8; ++Word) {
      U64 Packed = 0;
      for (int Byte = 0; Byte != 8 && *Text; ++Byte)
        Packed |= U64(U8(*Text++)) << 8 * Byte;
      Packet[Word] = Packed;
    }
    storeRelease(Packet, Value << 1 | 1);
    while (loadRelaxed(Packet) & 1)
      __builtin_amdgcn_s_sleep(1);
  } while (*Text);
}

/// Weak, as HIP's own is.
__attribute__((weak)) NOINLINE void assertFail(const char *Condition,
                                               U32 Line) {
  sendToHost("device assertion failed: ", threadId());
  sendToHost(Condition, Line);
  __builtin_trap();
}

#define ASSERT(Condition)                                                      \
  ((Condition) ? void() : assertFail(#Condition, __LINE__))

#endif // WORKLOAD_DEVICE_H
