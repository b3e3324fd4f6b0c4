//===- OtherNames.h - The program under its other names ---------*- C++ -*-===//
//
// These have command lines of their own. Each returns the exit code.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_TOOLS_WAVEFIT_OTHERNAMES_H
#define WAVEFIT_TOOLS_WAVEFIT_OTHERNAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace wavefit {

int runAsLld(llvm::StringRef Name, llvm::ArrayRef<std::string> Args);
int runAsLinkerWrapper(llvm::StringRef Path, llvm::ArrayRef<std::string> Args);
int runAsRccldev(llvm::ArrayRef<std::string> Args);

} // namespace wavefit

#endif // WAVEFIT_TOOLS_WAVEFIT_OTHERNAMES_H
