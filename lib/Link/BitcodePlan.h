//===- BitcodePlan.h - What to compile, and within which limits -*- C++ -*-===//
//
// Pure functions of the units' summaries. They decide only how code is made;
// lld still chooses the definitions, and the analysis checks the result.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_LINK_BITCODEPLAN_H
#define WAVEFIT_LIB_LINK_BITCODEPLAN_H

#include "BitcodeSummary.h"
#include "wavefit/Pass/Prepare.h"
#include "wavefit/Target/Processor.h"

namespace wavefit {

struct PlannedUnit {
  UnitSummary Summary;
  bool IsLazy = false;
  bool IsNeeded = false;
  llvm::StringMap<FunctionLimits> LimitsOf;
  std::vector<std::string> Unused;
};

/// Sets IsNeeded for the units that a link takes, given the symbols \p Wanted
/// by its command line. Returns whether every reference found a definition.
bool chooseUnits(llvm::MutableArrayRef<PlannedUnit> Units,
                 llvm::ArrayRef<std::string> Wanted);

/// Sets Unused in the needed units. A library's bitcode holds functions for
/// every processor, and only those in use need compile for this one.
void findUnused(llvm::MutableArrayRef<PlannedUnit> Units,
                llvm::ArrayRef<std::string> Wanted);

/// Sets LimitsOf in the needed units from the kernels that reach each function.
void deriveLimits(llvm::MutableArrayRef<PlannedUnit> Units,
                  const Processor &Proc);

} // namespace wavefit

#endif // WAVEFIT_LIB_LINK_BITCODEPLAN_H
