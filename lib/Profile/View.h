//===- View.h - What show and compare share ---------------------*- C++ -*-===//

#ifndef WAVEFIT_LIB_PROFILE_VIEW_H
#define WAVEFIT_LIB_PROFILE_VIEW_H

#include "Table.h"
#include "wavefit/Profile/AnalysisReader.h"
#include "wavefit/Profile/Commands.h"

namespace wavefit::prof {

inline constexpr int ViewSchema = 1;

/// Reads the workloads that \p Selectors name, or all, with the kernels that
/// the options' pattern admits, and gives their warnings.
llvm::Expected<std::vector<WorkloadSummary>>
readView(const ViewOptions &Opts, llvm::ArrayRef<llvm::StringRef> Selectors,
         const WarningHandler &Warn);

/// Writes the table and any roofline picture, or neither.
llvm::Error writeView(const ViewOptions &Opts,
                      llvm::ArrayRef<WorkloadSummary> Workloads,
                      llvm::function_ref<void(llvm::raw_ostream &)> Print,
                      const WarningHandler &Warn);

Row describeWorkload(const WorkloadSummary &W);
/// A kernel's figures, without its name.
Row describeKernel(const KernelSummary &K, const WorkloadSummary &W);

std::optional<double> percentOfTime(const KernelSummary &K,
                                    const WorkloadSummary &W);
/// "none" at the hardware's maximum, and "-" if occupancy is unknown.
std::string showLimit(const KernelResources &R);
std::string showWorkload(const WorkloadSummary &W);

} // namespace wavefit::prof

#endif // WAVEFIT_LIB_PROFILE_VIEW_H
