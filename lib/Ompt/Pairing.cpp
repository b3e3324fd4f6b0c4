//===- Pairing.cpp - From begins and ends to regions ----------------------===//

#include "Pairing.h"
#include <algorithm>
#include <omp-tools.h>

using namespace wavefit::ompt;

/// Deeper begins are stored as instants.
static constexpr size_t MaxOpenRegions = 1 << 20;
/// How many regions that never ended an end looks past.
static constexpr size_t MaxSearchDepth = 256;

static bool isPair(const Event &Begin, const Event &End) {
  int Key = describe(End.Kind).KeyParameter;
  return Begin.Kind == End.Kind &&
         (Key < 0 || Begin.Words[Key] == End.Words[Key]);
}

/// GCC's code tells the runtime where a single construct begins, but not where
/// it ends. It is over at the latest when its task reaches a barrier or another
/// worksharing construct, since neither can be inside it.
static bool provesSingleIsOver(const Event &Open, const Event &Next) {
  constexpr unsigned Type = 0, Task = 2;
  if (Open.Kind != EventKind::Work ||
      Open.Words[Type] != ompt_work_single_executor ||
      Open.Words[Task] != Next.Words[Task])
    return false;
  uint64_t What = Next.Words[Type];
  if (Next.Kind == EventKind::Work)
    return What != ompt_work_taskloop;
  return Next.Kind == EventKind::SyncRegion &&
         What != ompt_sync_region_taskwait &&
         What != ompt_sync_region_taskgroup;
}

void Pairer::orphanAbove(int32_t Tid, Thread &T, size_t Depth) {
  for (; T.Stack.size() > Depth; T.Stack.pop_back()) {
    const OpenRegion &Open = T.Stack.back();
    Emit({Open.Begin, Open.Begin.TimeNs, Tid, Open.Id, Open.ParentId});
  }
}

bool Pairer::close(int32_t Tid, Thread &T, const Event &End) {
  bool EndsTask =
      End.Kind == EventKind::Parallel || End.Kind == EventKind::ImplicitTask;
  size_t Floor = T.Stack.size() - std::min(T.Stack.size(), MaxSearchDepth);
  for (size_t Depth = T.Stack.size(); Depth-- != Floor;) {
    OpenRegion &Open = T.Stack[Depth];
    if (!isPair(Open.Begin, End)) {
      if (!EndsTask && Open.Begin.Kind == EventKind::ImplicitTask)
        return false;
      continue;
    }
    // Nothing outlives its task. Other regions can interleave, as the task
    // groups of untied tasks do.
    if (EndsTask)
      orphanAbove(Tid, T, Depth + 1);
    // An allocation's address is known only at its end.
    if (End.Kind == EventKind::TargetDataOp)
      std::copy_n(End.Words, MaxParameters, Open.Begin.Words);
    Emit({Open.Begin, End.TimeNs, Tid, Open.Id, Open.ParentId});
    T.Stack.erase(T.Stack.begin() + Depth);
    return true;
  }
  return false;
}

void Pairer::add(int32_t Tid, const Event &Raw) {
  Thread &T = Threads[Tid];
  // The processor may read its counter a few cycles out of order.
  Event E = Raw;
  T.LastNs = E.TimeNs = std::max(T.LastNs, E.TimeNs);

  if (E.Part == Phase::End && close(Tid, T, E))
    return;
  if (E.Part == Phase::Begin && !T.Stack.empty() &&
      provesSingleIsOver(T.Stack.back().Begin, E))
    orphanAbove(Tid, T, T.Stack.size() - 1);
  uint64_t ParentId = T.Stack.empty() ? 0 : T.Stack.back().Id;
  if (E.Part == Phase::Begin && T.Stack.size() != MaxOpenRegions)
    T.Stack.push_back({E, NextId++, ParentId});
  else
    Emit({E, E.TimeNs, Tid, NextId++, ParentId});
}

void Pairer::finish() {
  for (auto &[Tid, T] : Threads)
    orphanAbove(Tid, T, 0);
}
