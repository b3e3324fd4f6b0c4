//===- Text.cpp - Fuzzes the readers of JSON, CSV and YAML ----------------===//

#include "wavefit/Check/Budget.h"
#include "wavefit/Link/Resources.h"
#include "wavefit/Profile/Timeline.h"
#include "wavefit/Profile/Workload.h"
#include "wavefit/Report/ReadReport.h"

using namespace llvm;
using namespace wavefit;
using namespace wavefit::prof;

static void readJson(MemoryBufferRef Text) {
  consumeError(parseBudget(Text).takeError());
  consumeError(parseReport(Text).takeError());
  bool HasAnyKey;
  consumeError(parseResources(Text.getBuffer(), HasAnyKey).takeError());

  Expected<ThreadTrace> Trace = parseThreadTrace(Text);
  if (errorToBool(Trace.takeError()))
    return;
  timeRange(*Trace);
  std::vector<WaveRegisters> Registers(Trace->Kernels.size(), {512, 104});
  replay(*Trace, Registers, [](const TimelineRow &) {});
}

static void readCsv(MemoryBufferRef Text) {
  WarningHandler Warn = [](const Twine &Message) { Message.str(); };
  Workload Run;
  Run.Dispatches.push_back({Run.Kernels.intern("k"), 1, 2});
  CsvKind Kind = classifyCsv(Text);
  if (Kind == CsvKind::PcSamples)
    return consumeError(parsePcSamples(Text, Run, Run, Warn));
  consumeError(parseDispatchCsv(Text, Warn).takeError());
  if (Kind == CsvKind::Other)
    for (auto Parse : {parseSysInfo, parseRooflinePeaks, parseAgentInfo,
                       parseProfilingConfig})
      consumeError(Parse(Text, Run));
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  MemoryBufferRef Text(StringRef(Data, Size), "input");
  if (looksLikeReport(Text.getBuffer()))
    readJson(Text);
  else
    readCsv(Text);
  return 0;
}
