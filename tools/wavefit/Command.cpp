//===- Command.cpp - A subcommand of the wavefit tool ---------------------===//

#include "Command.h"
#include "wavefit/Support/Diagnostics.h"
#include <vector>

using namespace llvm;
using namespace wavefit;

static std::vector<const Command *> &allCommands() {
  static std::vector<const Command *> Commands;
  return Commands;
}

Command::Command(StringRef Name, StringRef Description, Handler Run)
    : SubCommand(Name, Description), Run(Run) {
  allCommands().push_back(this);
}

const Command *Command::selected() {
  for (const Command *C : allCommands())
    if (*C)
      return C;
  return nullptr;
}

cl::OptionCategory &wavefit::toolCategory() {
  static cl::OptionCategory Category("wavefit options");
  return Category;
}

int wavefit::finish(Error E) {
  if (!E)
    return 0;
  printErrors("wavefit", std::move(E));
  return 1;
}

void wavefit::warn(const Twine &Message) { printWarning("wavefit", Message); }
