//===- CompareCommand.cpp - wavefit-prof compare --------------------------===//
//
// Kernels pair up by name, whichever suffix a profiler gave it. The largest
// change in total time comes first.
//
//===----------------------------------------------------------------------===//

#include "View.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace wavefit;
using namespace wavefit::prof;

namespace {

struct Pair {
  StringRef Name;
  const KernelSummary *Sides[2] = {}; ///< Null where a workload lacks it.

  /// B's total minus A's. A kernel that did not run took no time.
  std::optional<int64_t> changeNs() const {
    auto Total = [](const KernelSummary *K) { return K ? K->TotalNs : 0; };
    if (!Total(Sides[0]) || !Total(Sides[1]))
      return std::nullopt;
    return *Total(Sides[1]) - *Total(Sides[0]);
  }
  std::optional<double> medianRatio() const {
    if (!Sides[0] || !Sides[1] || !Sides[0]->MedianNs || !Sides[1]->MedianNs)
      return std::nullopt;
    return *Sides[1]->MedianNs / *Sides[0]->MedianNs;
  }
  Row describe() const {
    return {{"kernel", Name},
            {"change_ns", changeNs()},
            {"median_ratio", medianRatio()}};
  }
};

} // namespace

static constexpr StringLiteral SideKeys[] = {"a", "b"};

static std::vector<Pair> pairKernels(ArrayRef<WorkloadSummary> Workloads) {
  std::vector<Pair> Pairs;
  StringMap<size_t> Positions;
  for (unsigned Side : {0, 1})
    for (const KernelSummary &K : Workloads[Side].Kernels) {
      StringRef Name = stripDescriptorSuffix(K.Name);
      size_t At = Positions.try_emplace(Name, Pairs.size()).first->second;
      if (At == Pairs.size() || Pairs[At].Sides[Side])
        At = Pairs.size(), Pairs.push_back({Name});
      Pairs[At].Sides[Side] = &K;
    }
  stable_sort(Pairs, [](const Pair &A, const Pair &B) {
    return std::abs(A.changeNs().value_or(0)) >
           std::abs(B.changeNs().value_or(0));
  });
  return Pairs;
}

static void printText(raw_ostream &OS, ArrayRef<WorkloadSummary> Workloads,
                      ArrayRef<Pair> Pairs) {
  OS << "A: " << showWorkload(Workloads[0])
     << "\nB: " << showWorkload(Workloads[1]) << '\n';
  TextTable Table({"total A", "total B", "calls", "median A", "median B", "B/A",
                   "vgprs", "waves", "limited by<", "kernel<"});
  for (const Pair &P : Pairs) {
    auto One = [&](unsigned Side, auto Show) {
      return P.Sides[Side] ? Show(*P.Sides[Side]) : "-";
    };
    auto Both = [&](auto Show) {
      std::string A = One(0, Show), B = One(1, Show);
      return A == B ? A : A + " -> " + B;
    };
    auto Total = [](const KernelSummary &K) { return showTime(K.TotalNs); };
    auto Median = [](const KernelSummary &K) { return showTime(K.MedianNs); };
    Table.add(
        {One(0, Total), One(1, Total),
         Both([](const KernelSummary &K) { return utostr(K.Calls); }),
         One(0, Median), One(1, Median), showFixed(P.medianRatio(), 2),
         Both([](const KernelSummary &K) {
           return showCount(K.Resources.Vgprs);
         }),
         Both([](const KernelSummary &K) {
           return showCount(K.Resources.WavesPerSimd);
         }),
         Both([](const KernelSummary &K) { return showLimit(K.Resources); }),
         showName(P.Name)});
  }
  if (Pairs.empty())
    OS << "no kernels\n";
  else
    Table.print(OS);
}

static void printCsvRows(raw_ostream &OS, ArrayRef<WorkloadSummary> Workloads,
                         ArrayRef<Pair> Pairs) {
  BumpPtrAllocator Arena;
  UniqueStringSaver Keys(Arena);
  const KernelSummary Absent;
  auto Flatten = [&](const Pair &P) {
    Row Cells = P.describe();
    for (unsigned Side : {0, 1})
      for (auto &[Key, Cell] : describeKernel(
               P.Sides[Side] ? *P.Sides[Side] : Absent, Workloads[Side]))
        Cells.emplace_back(Keys.save(SideKeys[Side] + "_" + Key),
                           std::move(Cell));
    return Cells;
  };
  std::vector<Row> Rows;
  transform(Pairs, std::back_inserter(Rows), Flatten);
  printCsv(OS, Flatten({}), Rows);
}

static void printJson(raw_ostream &OS, ArrayRef<WorkloadSummary> Workloads,
                      ArrayRef<Pair> Pairs) {
  json::OStream Json(OS, 2);
  auto WritePair = [&](const Pair &P) {
    writeAttributes(Json, P.describe());
    for (unsigned Side : {0, 1})
      if (P.Sides[Side])
        Json.attributeObject(SideKeys[Side], [&] {
          writeAttributes(Json,
                          describeKernel(*P.Sides[Side], Workloads[Side]));
        });
      else
        Json.attribute(SideKeys[Side], nullptr);
  };
  Json.object([&] {
    Json.attribute("schema", ViewSchema);
    for (unsigned Side : {0, 1})
      Json.attributeObject(SideKeys[Side], [&] {
        writeAttributes(Json, describeWorkload(Workloads[Side]));
      });
    Json.attributeArray("kernels", [&] {
      for (const Pair &P : Pairs)
        Json.object([&] { WritePair(P); });
    });
  });
  OS << '\n';
}

Error prof::runCompare(const ViewOptions &Opts, StringRef A, StringRef B,
                       const WarningHandler &Warn) {
  Expected<std::vector<WorkloadSummary>> Workloads =
      readView(Opts, {A, B}, Warn);
  if (!Workloads)
    return Workloads.takeError();
  std::vector<Pair> Pairs = pairKernels(*Workloads);
  Pairs.resize(std::min(Pairs.size(), Opts.Top.value_or(SIZE_MAX)));
  auto *Print = Opts.Format == TableFormat::Text  ? printText
                : Opts.Format == TableFormat::Csv ? printCsvRows
                                                  : printJson;
  return writeView(
      Opts, *Workloads, [&](raw_ostream &OS) { Print(OS, *Workloads, Pairs); },
      Warn);
}
