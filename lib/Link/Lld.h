//===- Lld.h - Running lld in this process ----------------------*- C++ -*-===//

#ifndef WAVEFIT_LIB_LINK_LLD_H
#define WAVEFIT_LIB_LINK_LLD_H

#include "wavefit/Link/Link.h"

namespace wavefit {

/// Returns the user's options that lld is to get. Refuses those that would make
/// the result unsound.
llvm::Expected<std::vector<std::string>>
screenLldArguments(const LinkOptions &Opts);

struct LldResult {
  bool Succeeded = false;
  bool Crashed = false;
  /// One for each diagnostic, without lld's prefix.
  std::vector<std::string> Errors, Warnings;
};

struct LldOutput {
  llvm::StringRef Path;
  llvm::StringRef Name; ///< Under which to report a fatal error inside LLVM.
  uint64_t LikelyBytes = 0;
};

LldResult runLld(llvm::ArrayRef<std::string> Arguments,
                 const LldOutput &Output);

} // namespace wavefit

#endif // WAVEFIT_LIB_LINK_LLD_H
