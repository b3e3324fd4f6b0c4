//===- DescribeCode.h - From an analysis to a report ------------*- C++ -*-===//

#ifndef WAVEFIT_LIB_REPORT_DESCRIBECODE_H
#define WAVEFIT_LIB_REPORT_DESCRIBECODE_H

#include "wavefit/Report/Survey.h"

namespace wavefit {

inline constexpr Resource AllResources[] = {
    Resource::Vgprs, Resource::Agprs,        Resource::Sgprs,
    Resource::Stack, Resource::DynamicStack, Resource::Lds};

/// The figure that shows \p R.
Figure figureOf(Resource R);

/// \p Index is an index into Program::Kernels.
KernelCode describeKernelCode(const Analysis &Needs, unsigned Index,
                              NameTable &Names);

void describeFunctions(const Analysis &Needs, NameTable &Names,
                       ObjectReport &Report);

} // namespace wavefit

#endif // WAVEFIT_LIB_REPORT_DESCRIBECODE_H
