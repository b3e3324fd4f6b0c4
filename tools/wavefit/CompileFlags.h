//===- CompileFlags.h - The flags that compile and link share ---*- C++ -*-===//

#ifndef WAVEFIT_TOOLS_WAVEFIT_COMPILEFLAGS_H
#define WAVEFIT_TOOLS_WAVEFIT_COMPILEFLAGS_H

#include "Command.h"
#include "wavefit/Compile/Compile.h"

namespace wavefit {

class CompileFlags {
public:
  explicit CompileFlags(Command &Owner);

  /// \p Opts is a CompileOptions or a LinkOptions.
  template <typename Options> llvm::Error read(Options &Opts) const {
    if (WorkgroupSize.getNumOccurrences())
      Opts.MaxWorkgroupSize = WorkgroupSize;
    if (Agprs.getNumOccurrences())
      Opts.Agprs = Agprs;
    Opts.CodeGen = {Level, Features, {LlvmOptions.begin(), LlvmOptions.end()}};
    if (!Cpu.getNumOccurrences())
      return llvm::Error::success();
    return TargetId::parse(Cpu).moveInto(Opts.Target);
  }

private:
  llvm::cl::opt<std::string> Cpu, Features;
  llvm::cl::opt<unsigned> WorkgroupSize, Agprs, Level;
  llvm::cl::list<std::string> LlvmOptions;
};

} // namespace wavefit

#endif // WAVEFIT_TOOLS_WAVEFIT_COMPILEFLAGS_H
