//===- Passes.cpp - The passes, for the new pass manager ------------------===//

#include "wavefit/Pass/Passes.h"
#include "wavefit/Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace wavefit;

AnalysisKey IrUsageAnalysis::Key;

PreservedAnalyses PreparePass::run(Module &M, ModuleAnalysisManager &) {
  // Front ends always name a target; hand-written IR often leaves it to llc.
  if (M.getTargetTriple().empty()) {
    M.setTargetTriple(Triple(DefaultTriple));
    M.setDataLayout(M.getTargetTriple().computeDataLayout());
  }
  if (!isAmdgpuModule(M))
    return PreservedAnalyses::all();
  if (Error E = prepareModule(M, Opts, TM))
    M.getContext().emitError("wavefit: " +
                             toString(makeFileError(M.getModuleIdentifier(),
                                                    toString(std::move(E)))));
  return PreservedAnalyses::none();
}

void PreparePass::printPipeline(raw_ostream &OS,
                                function_ref<StringRef(StringRef)>) {
  SmallVector<std::string, 2> Parameters;
  if (Opts.MaxWorkgroupSize)
    Parameters.push_back("max-workgroup-size=" +
                         utostr(*Opts.MaxWorkgroupSize));
  if (Opts.Agprs)
    Parameters.push_back("agprs=" + utostr(*Opts.Agprs));
  OS << "wavefit";
  if (!Parameters.empty())
    OS << '<' << join(Parameters, ";") << '>';
}

PreservedAnalyses IrUsagePrinterPass::run(Module &M,
                                          ModuleAnalysisManager &AM) {
  printIrUsage(OS, AM.getResult<IrUsageAnalysis>(M));
  return PreservedAnalyses::all();
}
