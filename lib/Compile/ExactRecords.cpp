//===- ExactRecords.cpp - Code generation that writes records -------------===//
//
// A function's record starts from its IR before code generation, where tables
// and hidden arguments are still plain to see. As the printer finishes the
// function, the machine code adds registers, frame, callees and addresses.
//
//===----------------------------------------------------------------------===//

#include "ExactRecords.h"
#include "wavefit/Pass/Calls.h"
#include "wavefit/Pass/Describe.h"
#include "wavefit/Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/AsmPrinterHandler.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSectionELF.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace wavefit;

namespace {

class RecordWriter : public AsmPrinterHandler {
public:
  RecordWriter(const Module &M, AsmPrinter &Printer);

  void beginFunction(const MachineFunction *MF) override;
  void endFunction(const MachineFunction *MF) override;
  void endModule() override {}

private:
  const Registers &countsOf(MCRegister Reg, const TargetRegisterInfo &TRI);
  Registers countRegisters(const MachineFunction &MF);
  void findEdges(const MachineFunction &MF, NamedRecord &R) const;
  void write(const Function &F, const NamedRecord &R);

  AsmPrinter &Printer;
  StringMap<NamedRecord> Described;
  /// By function: what it calls through a pointer that holds one of a few.
  StringMap<std::vector<std::string>> PointerCallees;
  DenseMap<MCRegister, Registers> Counts;
  MCSymbol *Entry = nullptr;
};

} // namespace

static std::vector<std::string> pointerCallees(const Function &F) {
  Calls Found;
  for (const BasicBlock &Block : F)
    for (const Instruction &I : Block)
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (!isa<GlobalValue>(Call->getCalledOperand()))
          Found.include(*Call);
  std::vector<std::string> Names;
  for (const GlobalValue *Callee : Found.Callees)
    Names.push_back(Callee->getName().str());
  return Names;
}

RecordWriter::RecordWriter(const Module &M, AsmPrinter &Printer)
    : Printer(Printer) {
  for (const Function &F : M) {
    if (F.isDeclarationForLinker())
      continue;
    Described[F.getName()] = describeFunction(F, &Printer.TM);
    PointerCallees[F.getName()] = pointerCallees(F);
  }
}

/// LLVM installs no header with the target's registers, so their names decide.
const Registers &RecordWriter::countsOf(MCRegister Reg,
                                        const TargetRegisterInfo &TRI) {
  auto [It, IsNew] = Counts.try_emplace(Reg);
  Registers &Result = It->second;
  if (!IsNew)
    return Result;
  for (MCRegister Part : TRI.subregs_inclusive(Reg)) {
    StringRef Name = TRI.getName(Part);
    auto Count = [&](StringRef Prefix, uint16_t &Field) {
      StringRef Rest = Name;
      uint16_t Index = 0;
      if (Rest.consume_front(Prefix) && !Rest.consumeInteger(10, Index))
        Field = std::max<uint16_t>(Field, Index + 1);
    };
    Count("VGPR", Result.Vgprs);
    Count("AGPR", Result.Agprs);
    Count("SGPR", Result.Sgprs);
    Result.UsesVcc |= Name.starts_with("VCC");
    Result.UsesFlatScratch |= Name.starts_with("FLAT_SCR");
    Result.UsesXnackMask |= Name.starts_with("XNACK_MASK");
  }
  return Result;
}

Registers RecordWriter::countRegisters(const MachineFunction &MF) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  Registers Total;
  for (const MachineBasicBlock &Block : MF) {
    for (const MachineInstr &MI : Block.instrs()) {
      if (MI.isDebugInstr())
        continue;
      for (const MachineOperand &Operand : MI.operands()) {
        if (!Operand.isReg() || !Operand.getReg().isPhysical())
          continue;
        Registers Used = countsOf(Operand.getReg(), TRI);
        // Every flat instruction lists this register. It matters only where a
        // kernel sets it up, or assembly names it.
        if (Operand.isImplicit() && Operand.isUse() && !MI.isInlineAsm())
          Used.UsesFlatScratch = false;
        // Whoever writes or reads a VGPR counts it, not who passes it on.
        if (MI.isCall(MachineInstr::IgnoreBundle) ||
            (MI.isMetaInstruction() && MF.getFrameInfo().hasCalls()))
          Used.Vgprs = 0;
        Total.include(Used);
      }
    }
  }
  // The hardware writes preloaded arguments, whether or not they are read.
  if (isKernel(MF.getFunction()) &&
      any_of(MF.getFunction().args(),
             [](const Argument &A) { return A.hasInRegAttr(); }))
    for (MCRegister Reg : make_first_range(MF.getRegInfo().liveins()))
      Total.Sgprs = std::max(Total.Sgprs, countsOf(Reg, TRI).Sgprs);
  return Total;
}

static uint32_t frameBytes(const MachineFunction &MF) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  uint64_t Bytes = Frame.getStackSize();
  if (MF.getSubtarget().getRegisterInfo()->hasStackRealignment(MF) &&
      !isKernel(MF.getFunction()))
    Bytes += Frame.getMaxAlign().value();
  return std::min<uint64_t>(Bytes, UINT32_MAX);
}

void RecordWriter::findEdges(const MachineFunction &MF, NamedRecord &R) const {
  SetVector<const MCSymbol *> Called, Taken;
  GlobalSet Mentioned;
  bool CallsIndirectly = false;
  for (const MachineBasicBlock &Block : MF) {
    for (const MachineInstr &MI : Block.instrs()) {
      bool IsCall = MI.isCall(MachineInstr::IgnoreBundle) && !MI.isBundle();
      bool HasCallee = false;
      for (const MachineOperand &Operand : MI.operands()) {
        if (IsCall && (Operand.isGlobal() || Operand.isSymbol())) {
          Called.insert(
              Operand.isGlobal()
                  ? Printer.getSymbol(Operand.getGlobal())
                  : Printer.GetExternalSymbolSymbol(Operand.getSymbolName()));
          HasCallee = true;
        } else if (Operand.isGlobal() &&
                   isa_and_nonnull<Function>(
                       Operand.getGlobal()->getAliaseeObject())) {
          Mentioned.insert(Operand.getGlobal());
        }
      }
      CallsIndirectly |= IsCall && !HasCallee;
    }
  }

  // A call computes its callee's address too. Only IR tells if that is all.
  R.AddressesTaken.clear();
  GlobalSet References = collectReferences(MF.getFunction());
  for (const GlobalValue *Global : Mentioned)
    if (References.contains(Global) ||
        !Called.contains(Printer.getSymbol(Global)))
      R.AddressesTaken.push_back(R.refer(Printer.getSymbol(Global)->getName()));

  R.Callees.clear();
  for (const MCSymbol *Callee : Called)
    R.Callees.push_back(R.refer(Callee->getName()));
  if (!CallsIndirectly) {
    R.Tables.clear();
    R.IndirectCalls.clear();
    return;
  }
  // A local function whose address left the code may be gone altogether.
  const Function &F = MF.getFunction();
  for (const std::string &Name : PointerCallees.lookup(F.getName()))
    if (const GlobalValue *Callee = F.getParent()->getNamedValue(Name))
      if (!Callee->hasLocalLinkage() || Mentioned.contains(Callee))
        R.Callees.push_back(R.refer(symbolName(*Callee)));
}

void RecordWriter::write(const Function &F, const NamedRecord &R) {
  MCStreamer &Out = *Printer.OutStreamer;
  MCContext &Context = Printer.OutContext;
  const Comdat *Group = F.getComdat();
  bool IsInGroup = Group && Group->getSelectionKind() == Comdat::Any;
  Out.pushSection();
  Out.switchSection(Context.getELFSection(
      RecordSection, ELF::SHT_PROGBITS,
      IsInGroup ? unsigned(ELF::SHF_GROUP) : 0,
      /*EntrySize=*/0, IsInGroup ? Group->getName() : "", IsInGroup));

  EncodedRecord Encoded = encodeRecord(R);
  Out.emitBytes(Encoded.Bytes);
  auto Refer = [&](const MCSymbol *Symbol) {
    Out.emitSymbolValue(Symbol, sizeof(uint64_t));
    Out.emitInt32(0);
  };
  Refer(Entry);
  for (RecordRef Ref : drop_begin(Encoded.Refs))
    Refer(Context.getOrCreateSymbol(R.Symbols[Ref]));
  Out.popSection();
}

void RecordWriter::beginFunction(const MachineFunction *) {
  // A label binds to this body even if another one prevails.
  Entry = Printer.OutContext.createTempSymbol();
  Printer.OutStreamer->emitLabel(Entry);
}

void RecordWriter::endFunction(const MachineFunction *MF) {
  const Function &F = MF->getFunction();
  // The back end creates some kernels itself.
  auto Earlier = Described.find(F.getName());
  NamedRecord R = Earlier == Described.end() ? describeFunction(F, &Printer.TM)
                                             : std::move(Earlier->second);
  R.Flags |= Record::Exact;
  R.Flags &= ~Record::DynamicAlloca;
  if (MF->getFrameInfo().hasVarSizedObjects())
    R.Flags |= Record::DynamicAlloca;
  R.Regs = countRegisters(*MF);
  R.FrameBytes = frameBytes(*MF);
  findEdges(*MF, R);
  write(F, R);
}

Error wavefit::emitWithExactRecords(Module &M, TargetMachine &TM,
                                    raw_pwrite_stream &OS) {
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(TM.getTargetTriple()));
  auto *Info = new MachineModuleInfoWrapperPass(&TM);
  TargetPassConfig *Config = TM.createPassConfig(Passes);
  Config->setDisableVerify(true);
  Passes.add(Config);
  Passes.add(Info);
  if (!TargetPassConfig::willCompleteCodeGenPipeline() ||
      Config->addISelPasses())
    return makeError("the LLVM options leave no complete code generator");
  Config->addMachinePasses();
  Config->setInitialized();

  Expected<std::unique_ptr<MCStreamer>> Streamer = TM.createMCStreamer(
      OS, nullptr, CodeGenFileType::ObjectFile, Info->getMMI().getContext());
  if (!Streamer)
    return Streamer.takeError();
  AsmPrinter *Printer =
      TM.getTarget().createAsmPrinter(TM, std::move(*Streamer));
  Printer->addAsmPrinterHandler(std::make_unique<RecordWriter>(M, *Printer));
  Passes.add(Printer);
  Passes.add(createFreeMachineFunctionPass());
  Passes.run(M);
  return Error::success();
}
