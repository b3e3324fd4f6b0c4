//===- LdsLayout.h - One address for each LDS variable ----------*- C++ -*-===//
//
// A function has one copy of its code, so a variable has one address in every
// kernel. It goes above everything placed so far in each kernel that reaches
// it, which lets variables that no kernel shares overlap. The most widely
// shared go first, so that few kernels are left with gaps.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_ANALYSIS_LDSLAYOUT_H
#define WAVEFIT_LIB_ANALYSIS_LDSLAYOUT_H

#include "CallGraph.h"

namespace wavefit {

struct LdsLayout {
  /// By variable. Empty for one that no kernel reaches.
  std::vector<std::optional<uint64_t>> Addresses;
  /// By kernel: the variables that it reaches, by address.
  std::vector<std::vector<VariableId>> Reached;
  /// By kernel: its fixed size, where its dynamic LDS starts.
  std::vector<uint64_t> Sizes;
};

/// \p Bases gives, for each kernel, the LDS whose addresses are compiled in.
LdsLayout layOutLds(const Program &Prog, const CallGraph &Graph,
                    std::vector<uint64_t> Bases);

} // namespace wavefit

#endif // WAVEFIT_LIB_ANALYSIS_LDSLAYOUT_H
