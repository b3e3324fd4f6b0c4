//===- Compile.cpp - From one module to one object ------------------------===//

#include "wavefit/Compile/Compile.h"
#include "ExactRecords.h"
#include "wavefit/Pass/Describe.h"
#include "wavefit/Pass/IrUsage.h"
#include "wavefit/Pass/ReadModule.h"
#include "wavefit/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <mutex>

using namespace llvm;
using namespace wavefit;

static void initializeBackEnd() {
  static std::once_flag Done;
  std::call_once(Done, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmParser();
    LLVMInitializeAMDGPUAsmPrinter();
  });
}

Error wavefit::applyLlvmOptions(ArrayRef<std::string> Options) {
  initializeBackEnd();
  // Parsing a second command line would forget which command is running.
  auto &Known = cl::getRegisteredOptions();
  for (size_t I = 0; I != Options.size(); ++I) {
    StringRef Text = Options[I];
    auto [Name, Value] = Text.ltrim('-').split('=');
    cl::Option *Option = Text.starts_with("-") ? Known.lookup(Name) : nullptr;
    if (!Option)
      return makeError("LLVM has no option '" + Text + "'");
    if (!Text.contains('=') &&
        Option->getValueExpectedFlag() == cl::ValueRequired) {
      if (++I == Options.size())
        return makeError("LLVM's option '" + Text + "' needs a value");
      Value = Options[I];
    }
    SmallVector<StringRef> Values = {Value};
    if (Option->getMiscFlags() & cl::CommaSeparated)
      Values = to_vector(split(Value, ','));
    for (StringRef One : Values)
      if (Option->addOccurrence(I, Name, One))
        return makeError("'" + One + "' is no value for LLVM's option '-" +
                         Name + "'");
  }
  return Error::success();
}

static Expected<TargetId> chooseTarget(const Module &M,
                                       const std::optional<TargetId> &Wanted) {
  if (M.getTargetTriple().getOS() != Triple::AMDHSA ||
      !M.getTargetTriple().isAMDGCN())
    return makeError("it is IR for " + M.getTargetTriple().str() +
                     ", and wavefit compiles for amdgcn-amd-amdhsa only");
  Expected<std::optional<TargetId>> Stated = statedTarget(M);
  if (!Stated)
    return Stated.takeError();
  if (!*Stated && !Wanted)
    return makeError("it names no processor\ngive one with --mcpu");
  if (!*Stated || !Wanted)
    return Wanted ? *Wanted : **Stated;
  if (std::optional<TargetId> Merged = Wanted->merge(**Stated))
    return *Merged;
  return makeError("it is IR for " + (*Stated)->str() + ", not for " +
                   Wanted->str() + "\ncompile its source for that target");
}

static std::string joinFeatures(StringRef First, StringRef Second) {
  return (First + (First.empty() || Second.empty() ? "" : ",") + Second).str();
}

/// LLVM would only warn about a feature that it does not know.
static Error checkFeatures(StringRef Features, const MCSubtargetInfo &Info) {
  for (StringRef Feature : split(Features, ',')) {
    auto Matches = [&](const SubtargetFeatureKV &Known) {
      return Feature.drop_front() == Known.Key;
    };
    if (!Feature.empty() && (!StringRef("+-").contains(Feature.front()) ||
                             none_of(Info.getAllProcessorFeatures(), Matches)))
      return makeError("'" + Feature +
                       "' is no target feature; write one as +name or -name");
  }
  return Error::success();
}

static Expected<std::unique_ptr<TargetMachine>>
createMachine(const Triple &TheTriple, const TargetId &Id,
              const CodeGenOptions &Opts) {
  initializeBackEnd();
  std::optional<CodeGenOptLevel> Level = CodeGenOpt::getLevel(Opts.OptLevel);
  if (!Level)
    return makeError("the optimization level must be from 0 to 3");
  std::string Problem;
  const Target *BackEnd = TargetRegistry::lookupTarget(TheTriple, Problem);
  if (!BackEnd)
    return makeError(Problem);
  std::unique_ptr<MCSubtargetInfo> Info(
      BackEnd->createMCSubtargetInfo(TheTriple, Id.Proc->Name, ""));
  if (Error E = checkFeatures(Opts.Features, *Info))
    return E;

  TargetOptions Options;
  Options.FunctionSections = true;
  Options.DataSections = true;
  Options.EmitAddrsig = true;
  Options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(BackEnd->createTargetMachine(
      TheTriple, Id.Proc->Name, joinFeatures(Opts.Features, Id.featureString()),
      Options, Reloc::PIC_, std::nullopt, *Level));
}

/// The back end reads either a function's features or the machine's, not both.
static void completeModule(Module &M, const TargetMachine &TM,
                           const CompileOptions &Opts) {
  M.setDataLayout(TM.createDataLayout());
  if (Opts.CodeObjectVersion && !codeObjectVersion(M))
    M.setModuleFlag(Module::Error, "amdhsa_code_object_version",
                    *Opts.CodeObjectVersion * 100);
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    F.addFnAttr("target-cpu", TM.getTargetCPU());
    StringRef Own = F.getFnAttribute("target-features").getValueAsString();
    std::string Features;
    for (StringRef Feature : split(TM.getTargetFeatureString(), ','))
      if (!Feature.contains("wavefrontsize") || !Own.contains("+wavefrontsize"))
        Features = joinFeatures(Features, Feature);
    F.addFnAttr("target-features", joinFeatures(Features, Own));
  }
}

namespace {
class DiagnosticCollector : public DiagnosticHandler {
public:
  DiagnosticCollector(std::vector<std::string> &Errors,
                      std::vector<std::string> &Warnings)
      : Errors(Errors), Warnings(Warnings) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Info.getSeverity() != DS_Error && Info.getSeverity() != DS_Warning)
      return false;
    std::string Text;
    raw_string_ostream OS(Text);
    DiagnosticPrinterRawOStream Printer(OS);
    Info.print(Printer);
    StringRef Message = StringRef(Text).trim();
    Message.consume_front("<unknown>:0:0: ");
    Message.consume_front("<unknown>:0: ");
    (Info.getSeverity() == DS_Error ? Errors : Warnings).emplace_back(Message);
    return true;
  }

private:
  std::vector<std::string> &Errors, &Warnings;
};
} // namespace

static Error generateCode(Module &M, const CompileOptions &Opts,
                          SmallVectorImpl<char> &Object) {
  Expected<TargetId> Id = chooseTarget(M, Opts.Target);
  if (!Id)
    return Id.takeError();
  auto Create = [&] {
    return createMachine(M.getTargetTriple(), *Id, Opts.CodeGen);
  };
  Expected<std::unique_ptr<TargetMachine>> TM = Create();
  if (!TM)
    return TM.takeError();
  completeModule(M, **TM, Opts);
  if (Error E = prepareWithoutRecords(M, Opts))
    return E;
  Expected<ReadyCode> Ready =
      generateSharedCode(M, [&] { return cantFail(Create()); }, Opts);
  if (!Ready)
    return Ready.takeError();
  raw_svector_ostream OS(Object);
  return emitWithExactRecords(M, **TM, std::move(*Ready), OS);
}

Expected<std::unique_ptr<MemoryBuffer>>
wavefit::compileModule(Module &M, const CompileOptions &Opts) {
  std::string File = M.getModuleIdentifier();
  std::vector<std::string> Errors, Warnings;
  LLVMContext &Context = M.getContext();
  std::unique_ptr<DiagnosticHandler> Earlier = Context.getDiagnosticHandler();
  Context.setDiagnosticHandler(
      std::make_unique<DiagnosticCollector>(Errors, Warnings));

  SmallVector<char, 0> Object;
  Error Failure = runGuarded(File, "cannot generate its code", [&] {
    if (Error E = generateCode(M, Opts, Object))
      Errors.push_back(toString(std::move(E)));
    return Error::success();
  });
  Context.setDiagnosticHandler(std::move(Earlier));

  for (const std::string &Warning : Warnings)
    Opts.Warn("'" + File + "': " + Warning);
  Error Result = Error::success();
  for (const std::string &Message : Errors)
    Result = joinErrors(std::move(Result), makeFileError(File, Message));
  if ((Result = joinErrors(std::move(Result), std::move(Failure))))
    return Result;
  return std::make_unique<SmallVectorMemoryBuffer>(
      std::move(Object), File, /*RequiresNullTerminator=*/false);
}

Expected<std::unique_ptr<MemoryBuffer>>
wavefit::compileBuffer(MemoryBufferRef Input, const CompileOptions &Opts) {
  if (!looksLikeIr(Input.getBuffer()))
    return makeFileError(Input.getBufferIdentifier(),
                         Input.getBuffer().empty()
                             ? "it is empty"
                             : "it is neither LLVM bitcode nor LLVM IR");
  std::unique_ptr<MemoryBuffer> Object;
  if (Error E = withModule(Input, [&](Module &M) {
        return compileModule(M, Opts).moveInto(Object);
      }))
    return E;
  return Object;
}

Error wavefit::compileFile(StringRef InputPath, StringRef OutputPath,
                           const CompileOptions &Opts) {
  if (Error E = Opts.validate())
    return E;
  if (Error E = checkOutputIsNoInput(OutputPath, InputPath.str()))
    return E;
  if (Error E = applyLlvmOptions(Opts.CodeGen.LlvmOptions))
    return E;
  Expected<std::unique_ptr<MemoryBuffer>> Input = readFile(InputPath);
  if (!Input)
    return Input.takeError();
  Expected<std::unique_ptr<MemoryBuffer>> Object = compileBuffer(**Input, Opts);
  if (!Object)
    return Object.takeError();
  return writeFile(OutputPath, (*Object)->getBuffer());
}
