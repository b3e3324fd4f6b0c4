//===- Isolate.h - One function as a module of its own ----------*- C++ -*-===//
//
// The module holds all that decides the function's machine code, and as little
// else as possible. Above all it holds no name that its unit defines, so copies
// of a function, under any name and in any unit, give the same text.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_COMPILE_ISOLATE_H
#define WAVEFIT_LIB_COMPILE_ISOLATE_H

#include "llvm/IR/Function.h"

namespace wavefit {

/// The function's name in its module, which also starts every other new name.
inline constexpr llvm::StringLiteral IsolatedName = "wavefit.isolated";

struct IsolatedFunction {
  std::string Ir;
  /// Each new name, with the definition that it stands for.
  std::vector<std::pair<std::string, const llvm::GlobalValue *>> Renamed;
};

/// Returns the functions of the prepared module \p M that mean the same alone.
/// May take the names from its struct types, which would tell copies apart.
std::vector<const llvm::Function *> findIsolable(llvm::Module &M);

IsolatedFunction isolate(const llvm::Function &F);

} // namespace wavefit

#endif // WAVEFIT_LIB_COMPILE_ISOLATE_H
