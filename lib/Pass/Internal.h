//===- Internal.h - The steps of preparing a module -------------*- C++ -*-===//

#ifndef WAVEFIT_LIB_PASS_INTERNAL_H
#define WAVEFIT_LIB_PASS_INTERNAL_H

#include "wavefit/Pass/Calls.h"
#include "wavefit/Pass/Describe.h"

namespace llvm {
class InlineAsm;
} // namespace llvm

namespace wavefit {

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// Adds every function that reaches one of \p Functions by direct calls.
void addCallers(FunctionSet &Functions);

// MoveLds.cpp

bool isLds(const llvm::GlobalVariable &Variable);
bool isNamedBarrier(const llvm::GlobalVariable &Variable);

/// 0 for dynamic LDS.
uint64_t ldsBytes(const llvm::GlobalVariable &Variable);

/// Leaves to the linker every LDS address that the back end cannot choose.
llvm::Error moveLds(llvm::Module &M);

/// The variable whose address \p I asks the linker for, if it does.
std::optional<RecordLds> movedVariable(const llvm::Instruction &I);

// ImplicitInputs.cpp

/// The ImplicitInput bits that the code of \p F reads. \p Proc may be null.
uint32_t neededInputs(const llvm::Function &F, const Processor *Proc);
uint32_t withheldInputs(const llvm::Function &F);

// InlineAssembly.cpp

/// The record's flags for what the text may do that the compiler does not see.
uint16_t flagsOfAssembly(const llvm::InlineAsm &Asm, const llvm::Module &M);

// ModuleAssembly.cpp

/// Appends the block that holds the guard and, if \p WithRecords, the records.
llvm::Error appendBlock(llvm::Module &M, bool WithRecords,
                        const llvm::TargetMachine *TM);

} // namespace wavefit

#endif // WAVEFIT_LIB_PASS_INTERNAL_H
