//===- Parallel.h - Parallel work that can fail -----------------*- C++ -*-===//

#ifndef WAVEFIT_SUPPORT_PARALLEL_H
#define WAVEFIT_SUPPORT_PARALLEL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace wavefit {

/// Calls \p Work for each index below \p Count, on LLVM's thread pool. Returns
/// the errors in the order of their indices, however the threads ran.
llvm::Error tryInParallel(size_t Count,
                          llvm::function_ref<llvm::Error(size_t)> Work);

} // namespace wavefit

#endif // WAVEFIT_SUPPORT_PARALLEL_H
