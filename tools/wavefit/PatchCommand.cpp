//===- PatchCommand.cpp - wavefit patch -----------------------------------===//

#include "LinkFlags.h"

using namespace llvm;
using namespace wavefit;

static int runPatch();

static Command Patch("patch",
                     "Give each kernel of a linked code object what it reaches",
                     runPatch);

static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::desc("<code object>"), cl::sub(Patch),
                                  cl::cat(toolCategory()));
static PatchFlags Common(Patch);
static cl::opt<std::string>
    Resources("resources", cl::value_desc("max.json"),
              cl::desc("Take the maxima that 'aggregate' wrote as every "
                       "kernel's callee, and lower nothing"),
              cl::sub(Patch), cl::cat(toolCategory()));

static int runPatch() {
  PatchOptions Opts;
  if (Error E = Common.read(Opts))
    return finish(std::move(E));
  if (Resources.getNumOccurrences())
    return finish(patchWithMaxima(Input, Resources, Opts));
  return finish(patch(Input, Opts));
}
