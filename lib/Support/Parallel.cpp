//===- Parallel.cpp - Parallel work that can fail -------------------------===//

#include "wavefit/Support/Parallel.h"
#include "llvm/Support/Parallel.h"
#include <atomic>
#include <map>

using namespace llvm;

void wavefit::runInParallel(size_t Count, function_ref<void(size_t)> Work) {
  if (Count == 1)
    return Work(0);
  std::atomic<size_t> Next = 0;
  parallelFor(
      0, std::min<size_t>(Count, parallel::strategy.compute_thread_count()),
      [&](size_t) {
        for (size_t I; (I = Next++) < Count;)
          Work(I);
      });
}

Error wavefit::tryInParallel(size_t Count, function_ref<Error(size_t)> Work) {
  std::mutex Lock;
  std::map<size_t, Error> Failures;
  runInParallel(Count, [&](size_t I) {
    if (Error E = Work(I)) {
      std::lock_guard<std::mutex> Guard(Lock);
      Failures.emplace(I, std::move(E));
    }
  });
  Error All = Error::success();
  for (auto &[Index, E] : Failures)
    All = joinErrors(std::move(All), std::move(E));
  return All;
}
