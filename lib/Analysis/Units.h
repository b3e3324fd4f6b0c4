//===- Units.h - What the compiler saw, and what it did not -----*- C++ -*-===//
//
// A compiler sizes a kernel for the callees in its own object, and lays out LDS
// for them. So the descriptor bounds what those callees' code leaves open, and
// their LDS addresses are right for that kernel but for no other object's.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_ANALYSIS_UNITS_H
#define WAVEFIT_LIB_ANALYSIS_UNITS_H

#include "CallGraph.h"
#include <array>

namespace wavefit {

/// Whether \p F comes from a link that left no trace of its objects.
bool hasOpaqueUnit(const Program &Prog, const Function &F);

/// Whether \p F is opaque, and that link is seen to have had several objects.
bool isFromMergedUnits(const Program &Prog, const Function &F);

/// The VGPRs, without AGPRs, that \p K declares at most.
unsigned declaredArchVgprs(const Program &Prog, const Kernel &K);

/// What the descriptors that were compiled with a function in sight say of it.
struct CompilerBounds {
  uint32_t StackBytes = UINT32_MAX;
  uint32_t Vgprs = UINT32_MAX;
  uint32_t Sgprs = UINT32_MAX;
  /// The most LDS among those kernels that have any, static or dynamic.
  std::optional<uint32_t> LdsBytes;
};

/// Returns one for each function.
std::vector<CompilerBounds> findCompilerBounds(const Program &Prog,
                                               const CallGraph &Graph);

/// Finds the paths that leave an object and then reach a marked function.
class ForeignUse {
public:
  ForeignUse(const Program &Prog, const CallGraph &Graph,
             llvm::function_ref<bool(FunctionId)> IsMarked);

  /// Empty if there is no such path from the kernel.
  std::vector<FunctionId> chain(const Kernel &K) const;
  bool isReached(const Kernel &K) const;

private:
  NodeId foreignSuccessor(FunctionId Caller) const;

  const Program &Prog;
  Maximum Marked, Crossing;
  /// For each target set, members of two units that reach a marked function.
  std::vector<std::array<NodeId, 2>> Witnesses;
};

} // namespace wavefit

#endif // WAVEFIT_LIB_ANALYSIS_UNITS_H
