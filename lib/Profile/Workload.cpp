//===- Workload.cpp - What a profiler measured in one run -----------------===//

#include "wavefit/Profile/Workload.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace wavefit;
using namespace wavefit::prof;

std::optional<double> Dispatch::counter(uint32_t Index) const {
  auto It = partition_point(
      Counters, [&](const CounterValue &C) { return C.Counter < Index; });
  if (It == Counters.end() || It->Counter != Index)
    return std::nullopt;
  return It->Value;
}

uint32_t NameIndex::intern(StringRef Name) {
  auto [It, IsNew] = Indices.try_emplace(Name, Names.size());
  if (IsNew)
    Names.push_back(Name.str());
  return It->second;
}

std::optional<uint32_t> NameIndex::find(StringRef Name) const {
  auto It = Indices.find(Name);
  return It == Indices.end() ? std::nullopt : std::optional(It->second);
}

StringRef prof::stripDescriptorSuffix(StringRef Name) {
  for (StringRef Suffix : {" [clone .kd]", " (.kd)", ".kd"})
    if (Name.consume_back(Suffix))
      break;
  return Name;
}
