//===- CodeGenerator.h - Running LLVM's back end ----------------*- C++ -*-===//

#ifndef WAVEFIT_LIB_COMPILE_CODEGENERATOR_H
#define WAVEFIT_LIB_COMPILE_CODEGENERATOR_H

#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/Support/Error.h"

namespace wavefit {

/// A bit for each of the back end's registers, set if a call preserves it. The
/// back end works this out for each function that the linker cannot replace,
/// and lets callers rely on it. Some local functions then save no register.
using RegisterMask = std::vector<uint32_t>;

using HandlerMaker =
    llvm::function_ref<std::unique_ptr<llvm::AsmPrinterHandler>(
        llvm::AsmPrinter &)>;

/// Writes the object of \p M, with a handler that watches it being printed.
/// \p Masks, by name, are of functions that \p M only declares.
llvm::Error generateObject(llvm::Module &M, llvm::TargetMachine &TM,
                           const llvm::StringMap<RegisterMask> &Masks,
                           HandlerMaker MakeHandler,
                           llvm::raw_pwrite_stream &OS);

/// The mask of a function that \p Printer has reached. Empty if it has none.
RegisterMask maskOf(const llvm::Function &F, const llvm::AsmPrinter &Printer);

} // namespace wavefit

#endif // WAVEFIT_LIB_COMPILE_CODEGENERATOR_H
