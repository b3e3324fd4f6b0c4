//===- ShowCommand.cpp - wavefit-prof show --------------------------------===//

#include "View.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace wavefit;
using namespace wavefit::prof;

static void printHottest(raw_ostream &OS, const KernelSummary &K) {
  OS << "\nmost sampled in " << showName(K.Name) << ":\n";
  TextTable Table({"samples", "stalled", "instruction<", "source<"});
  for (const HotInstruction &I : K.Hottest)
    Table.add({itostr(I.Samples), I.Stalled ? itostr(*I.Stalled) : "",
               showName(I.Instruction), showName(I.Source)});
  Table.print(OS);
}

static void printText(raw_ostream &OS, ArrayRef<WorkloadSummary> Workloads) {
  ListSeparator Gap("\n");
  for (const WorkloadSummary &W : Workloads) {
    OS << Gap << showWorkload(W) << '\n';
    TextTable Table({"total", "%", "calls", "median", "vgprs", "sgprs", "lds",
                     "scratch", "waves", "limited by<", "set by<", "GFLOP/s",
                     "kernel<"});
    for (const KernelSummary &K : W.Kernels) {
      const KernelResources &R = K.Resources;
      Table.add({showTime(K.TotalNs), showFixed(percentOfTime(K, W), 1),
                 utostr(K.Calls), showTime(K.MedianNs), showCount(R.Vgprs),
                 showCount(R.Sgprs), showCount(R.LdsBytes),
                 showCount(R.ScratchBytes), showCount(R.WavesPerSimd),
                 showLimit(R), showName(R.SetBy),
                 K.Roofline ? showFixed(K.Roofline->GigaFlops, 1) : "",
                 showName(K.Name)});
    }
    if (W.Kernels.empty())
      OS << "no kernels\n";
    else
      Table.print(OS);
    for (const KernelSummary &K : W.Kernels)
      if (!K.Hottest.empty())
        printHottest(OS, K);
  }
}

static Row csvRow(const KernelSummary &K, const WorkloadSummary &W) {
  Row Cells = {{"workload", W.label()}, {"kernel", K.Name}};
  append_range(Cells, describeKernel(K, W));
  return Cells;
}

static void printCsvRows(raw_ostream &OS, ArrayRef<WorkloadSummary> Workloads) {
  std::vector<Row> Rows;
  for (const WorkloadSummary &W : Workloads)
    for (const KernelSummary &K : W.Kernels)
      Rows.push_back(csvRow(K, W));
  printCsv(OS, csvRow({}, {}), Rows);
}

static void writeKernel(json::OStream &Json, const KernelSummary &K,
                        const WorkloadSummary &W) {
  Json.attribute("name", K.Name);
  writeAttributes(Json, describeKernel(K, W));
  Json.attributeArray("most_sampled", [&] {
    for (const HotInstruction &I : K.Hottest)
      Json.object([&] {
        writeAttributes(Json, {{"instruction", I.Instruction},
                               {"source", I.Source},
                               {"samples", I.Samples},
                               {"stalled", I.Stalled}});
      });
  });
}

static void printJson(raw_ostream &OS, ArrayRef<WorkloadSummary> Workloads) {
  json::OStream Json(OS, 2);
  Json.object([&] {
    Json.attribute("schema", ViewSchema);
    Json.attributeArray("workloads", [&] {
      for (const WorkloadSummary &W : Workloads)
        Json.object([&] {
          writeAttributes(Json, describeWorkload(W));
          Json.attributeArray("kernels", [&] {
            for (const KernelSummary &K : W.Kernels)
              Json.object([&] { writeKernel(Json, K, W); });
          });
        });
    });
  });
  OS << '\n';
}

Error prof::runShow(const ViewOptions &Opts, StringRef Workload,
                    const WarningHandler &Warn) {
  Expected<std::vector<WorkloadSummary>> Workloads =
      readView(Opts, ArrayRef(&Workload, !Workload.empty()), Warn);
  if (!Workloads)
    return Workloads.takeError();
  for (WorkloadSummary &W : *Workloads)
    W.Kernels.resize(std::min(W.Kernels.size(), Opts.Top.value_or(SIZE_MAX)));
  auto *Print = Opts.Format == TableFormat::Text  ? printText
                : Opts.Format == TableFormat::Csv ? printCsvRows
                                                  : printJson;
  return writeView(
      Opts, *Workloads, [&](raw_ostream &OS) { Print(OS, *Workloads); }, Warn);
}
