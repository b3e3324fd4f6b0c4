//===- Why.h - What sets a kernel's figures ---------------------*- C++ -*-===//

#ifndef WAVEFIT_REPORT_WHY_H
#define WAVEFIT_REPORT_WHY_H

#include "wavefit/Report/Survey.h"

namespace wavefit {

struct Explanation {
  std::string Text;
  /// With the errors, among which is a name that no kernel has.
  Survey Read;
};

/// Gives, for each copy of the kernel \p Name in \p Path, the calls that set
/// each resource and what would gain a wave. \p Name is mangled or demangled,
/// and may lack its parameters, template arguments and namespaces.
Explanation explainKernel(const std::string &Path, llvm::StringRef Name,
                          SurveyOptions Opts);

} // namespace wavefit

#endif // WAVEFIT_REPORT_WHY_H
