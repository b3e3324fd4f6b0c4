//===- IndirectCalls.h - What a call through a pointer reaches --*- C++ -*-===//
//
// It may reach any function whose address is taken. That is narrowed only on
// proof: a record that names a constant table, or types on both sides.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_FACTS_INDIRECTCALLS_H
#define WAVEFIT_LIB_FACTS_INDIRECTCALLS_H

#include "FunctionTable.h"

namespace wavefit {

/// Fills in every function's IndirectCalls, and the sets that they refer to.
/// All functions have been found by now.
void resolveIndirectCalls(const Image &Memory, FunctionTable &Functions,
                          std::vector<TargetSet> &Sets);

} // namespace wavefit

#endif // WAVEFIT_LIB_FACTS_INDIRECTCALLS_H
