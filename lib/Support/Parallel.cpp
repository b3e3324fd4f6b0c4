//===- Parallel.cpp - Parallel work that can fail -------------------------===//

#include "wavefit/Support/Parallel.h"
#include "llvm/Support/Parallel.h"
#include <map>

using namespace llvm;

Error wavefit::tryInParallel(size_t Count, function_ref<Error(size_t)> Work) {
  std::mutex Lock;
  std::map<size_t, Error> Failures;
  parallelFor(0, Count, [&](size_t I) {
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
