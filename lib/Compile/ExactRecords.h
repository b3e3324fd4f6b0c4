//===- ExactRecords.h - Code generation that writes records -----*- C++ -*-===//

#ifndef WAVEFIT_LIB_COMPILE_EXACTRECORDS_H
#define WAVEFIT_LIB_COMPILE_EXACTRECORDS_H

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace wavefit {

/// Writes the object of the prepared module \p M, with an exact record for each
/// function. The back end reports its own errors to the module's context.
llvm::Error emitWithExactRecords(llvm::Module &M, llvm::TargetMachine &TM,
                                 llvm::raw_pwrite_stream &OS);

} // namespace wavefit

#endif // WAVEFIT_LIB_COMPILE_EXACTRECORDS_H
