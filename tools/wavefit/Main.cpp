//===- Main.cpp - The wavefit tool ----------------------------------------===//

#include "Command.h"
#include "wavefit/Support/Diagnostics.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace llvm;
using namespace wavefit;

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  setBugReportMsg("This is a fault in wavefit. Please report it, with the "
                  "command and its inputs.\n");
  cl::HideUnrelatedOptions(toolCategory());
  cl::ParseCommandLineOptions(
      Argc, Argv, "Links and inspects separately compiled AMD GPU code\n");
  if (const Command *Selected = Command::selected())
    return Selected->Run();
  return finish(makeError("no command given; 'wavefit --help' lists them"));
}
