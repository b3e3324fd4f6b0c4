//===- DiffCommand.cpp - wavefit diff -------------------------------------===//

#include "SurveyFlags.h"
#include "wavefit/Report/Diff.h"
#include "wavefit/Report/ReadReport.h"

using namespace llvm;
using namespace wavefit;

static int run();
static Command
    Diff("diff",
         "List kernels that changed between two builds, the worst first", run);
static SurveyFlags Flags(Diff);
static JsonFlag AsJson(Diff);

static cl::opt<std::string> OldPath(cl::Positional, cl::Required,
                                    cl::desc("<old>"), cl::sub(Diff),
                                    cl::cat(toolCategory()));
static cl::opt<std::string> NewPath(cl::Positional, cl::Required,
                                    cl::desc("<new>"), cl::sub(Diff),
                                    cl::cat(toolCategory()));
static cl::opt<unsigned> Width("width",
                               cl::desc("Columns of text; 0 keeps names whole"),
                               cl::value_desc("n"), cl::sub(Diff),
                               cl::cat(toolCategory()));

/// Kernels that could not be read would look removed, so that is a failure.
static Expected<Survey> readWhole(const std::string &Path,
                                  const SurveyOptions &Opts) {
  Expected<Survey> S = surveyOrReport(Path, Opts);
  if (!S)
    return S;
  S->warnOfGaps(warn);
  if (Error E = S->takeErrors())
    return E;
  return S;
}

static int run() {
  Expected<SurveyOptions> Opts = Flags.options("reading");
  if (!Opts)
    return finish(Opts.takeError());
  Expected<Survey> Old = readWhole(OldPath, *Opts);
  if (!Old)
    return finish(Old.takeError());
  Expected<Survey> New = readWhole(NewPath, *Opts);
  if (!New)
    return finish(New.takeError());
  if (!Old->numKernels() && !New->numKernels())
    return finish(
        makeError("nothing to compare: " + New->explainEmpty(Opts->Filter)));

  Comparison Changes = compareSurveys(*Old, *New);
  std::vector<std::string> Read{OldPath, NewPath};
  append_range(Read, concat<std::string>(Old->Files, New->Files));
  return finish(writeOutput(Flags.Output, Read, [&](raw_ostream &OS) {
    if (AsJson)
      printDiffJson(OS, Changes);
    else
      printDiffText(OS, Changes, textWidth(Width, Flags.Output));
  }));
}
