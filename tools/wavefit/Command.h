//===- Command.h - A subcommand of the wavefit tool -------------*- C++ -*-===//
//
// Each command is one file that defines a static Command and its options.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_TOOLS_WAVEFIT_COMMAND_H
#define WAVEFIT_TOOLS_WAVEFIT_COMMAND_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace wavefit {

class Command : public llvm::cl::SubCommand {
public:
  /// Returns the exit code.
  using Handler = int (*)();

  Command(llvm::StringRef Name, llvm::StringRef Description, Handler Run);

  /// The command that the parsed command line names, or null.
  static const Command *selected();

  const Handler Run;
};

/// The category of every option that --help shows.
llvm::cl::OptionCategory &toolCategory();

/// Prints \p E if it is a failure. Returns the exit code: 0, or 1 if it is.
int finish(llvm::Error E);

void warn(const llvm::Twine &Message);

} // namespace wavefit

#endif // WAVEFIT_TOOLS_WAVEFIT_COMMAND_H
