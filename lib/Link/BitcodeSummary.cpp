//===- BitcodeSummary.cpp - A unit's symbols and edges --------------------===//

#include "BitcodeSummary.h"
#include "Finish.h"
#include "wavefit/Pass/Calls.h"
#include "wavefit/Pass/Describe.h"
#include "wavefit/Pass/Prepare.h"
#include "wavefit/Pass/ReadModule.h"
#include "wavefit/Support/Diagnostics.h"
#include "wavefit/Support/Transfer.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ModuleSymbolTable.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace wavefit;

namespace {

class IrSummarizer {
public:
  explicit IrSummarizer(UnitSummary &Summary) : Symbols(Summary.Symbols) {}
  void addModule(const Module &M);

private:
  uint32_t indexOf(const GlobalValue &Global);
  uint32_t addNamed(StringRef Name, uint32_t Flags);
  SmallVector<uint32_t, 2> takeAddresses(const GlobalSet &Globals);
  SummarySymbol describeCode(const llvm::Function &F);
  SummarySymbol describe(const GlobalValue &Global);

  std::vector<SummarySymbol> &Symbols;
  DenseMap<const GlobalValue *, uint32_t> Indices;
};

} // namespace

static uint32_t flagIf(bool Holds, uint32_t Flag) { return Holds ? Flag : 0; }

uint32_t IrSummarizer::addNamed(StringRef Name, uint32_t Flags) {
  Symbols.push_back({Name.str(), Flags});
  return Symbols.size() - 1;
}

uint32_t IrSummarizer::indexOf(const GlobalValue &Global) {
  auto [It, IsNew] = Indices.try_emplace(&Global, Symbols.size());
  if (!IsNew)
    return It->second;
  if (isLoweredPrintf(Global))
    return addNamed("__printf_alloc", 0);
  // An object has no symbols for LDS or for LLVM's own lists.
  bool IsLocal = Global.hasLocalLinkage() || Global.hasAppendingLinkage() ||
                 Global.getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS;
  return addNamed(symbolName(Global),
                  flagIf(IsLocal, SummarySymbol::Local) |
                      flagIf(Global.hasExternalWeakLinkage(),
                             SummarySymbol::WeakReference));
}

SmallVector<uint32_t, 2> IrSummarizer::takeAddresses(const GlobalSet &Globals) {
  SmallVector<uint32_t, 2> Taken;
  for (const GlobalValue *Global : Globals) {
    Taken.push_back(indexOf(*Global));
    Symbols[Taken.back()].Flags |= SummarySymbol::AddressTaken;
  }
  return Taken;
}

SummarySymbol IrSummarizer::describeCode(const llvm::Function &F) {
  SummarySymbol Result;
  Result.Flags = flagIf(isKernel(F), SummarySymbol::Kernel);
  Result.MaxWorkgroupSize = workgroupRange(F).second;
  Result.MinWavesPerSimd = requestedWaves(F).first;
  Result.Agprs = neededAgprs(F);
  Calls Found = collectCalls(F);
  for (const GlobalValue *Callee : Found.Callees)
    Result.Edges.push_back(indexOf(*Callee));
  for (auto [Table, TypeId] : Found.Tables)
    Result.Tables.emplace_back(indexOf(*Table), TypeId);
  Result.IndirectCalls.append(Found.TypeIds);
  Result.References = takeAddresses(collectReferences(F));
  return Result;
}

static bool isDiscardable(const GlobalValue &Global) {
  // The back end itself makes calls to the sanitizer's functions.
  if (Global.hasSection() || Global.getName().starts_with("__asan_") ||
      Global.getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS)
    return false;
  return Global.hasLocalLinkage() || Global.canBeOmittedFromSymbolTable() ||
         (Global.hasLinkOnceLinkage() && Global.hasHiddenVisibility());
}

SummarySymbol IrSummarizer::describe(const GlobalValue &Global) {
  SummarySymbol Result;
  if (const auto *F = dyn_cast<llvm::Function>(&Global)) {
    Result = describeCode(*F);
  } else if (const auto *Variable = dyn_cast<GlobalVariable>(&Global)) {
    GlobalSet Held;
    collectGlobals(*Variable->getInitializer(), Held);
    if (Variable->getSection() != "llvm.metadata")
      Result.Edges = takeAddresses(Held);
    else
      for (const GlobalValue *Kept : Held)
        Result.References.push_back(indexOf(*Kept));
    Result.Flags =
        flagIf(isConstantTable(*Variable), SummarySymbol::ConstantTable);
  } else {
    GlobalSet Aliasees;
    collectGlobals(*cast<Constant>(Global.getOperand(0)), Aliasees);
    for (const GlobalValue *Aliasee : Aliasees)
      Result.Edges.push_back(indexOf(*Aliasee));
  }
  if (isDiscardable(Global) && !Result.has(SummarySymbol::Kernel))
    Result.Flags |= SummarySymbol::Discardable;
  if (const auto *F =
          dyn_cast_or_null<llvm::Function>(Global.getAliaseeObject())) {
    Result.Flags |= SummarySymbol::Code;
    Result.TypeId = typeIdOf(*F->getFunctionType(), F->getDataLayout());
  }
  return Result;
}

void IrSummarizer::addModule(const Module &M) {
  for (const GlobalValue &Global : M.global_values()) {
    if (Global.isDeclarationForLinker())
      continue;
    uint32_t Index = indexOf(Global);
    SummarySymbol Described = describe(Global);
    Described.Name = std::move(Symbols[Index].Name);
    Described.Flags |= Symbols[Index].Flags | SummarySymbol::Defined;
    Symbols[Index] = std::move(Described);
  }

  using object::BasicSymbolRef;
  ModuleSymbolTable::CollectAsmSymbols(
      M, [&](StringRef Name, BasicSymbolRef::Flags Flags) {
        if (!(Flags & BasicSymbolRef::SF_Undefined)) {
          if (Flags & (BasicSymbolRef::SF_Global | BasicSymbolRef::SF_Weak))
            addNamed(Name, SummarySymbol::Defined);
        } else if (!(Flags & BasicSymbolRef::SF_Weak)) {
          addNamed(Name, SummarySymbol::AddressTaken | SummarySymbol::Pinned);
        }
      });
}

Expected<UnitSummary> wavefit::summarizeIr(MemoryBufferRef Buffer) {
  UnitSummary Summary;
  if (Error E = withModule(Buffer, [&](Module &M) -> Error {
        Expected<std::optional<TargetId>> Target = statedTarget(M);
        if (!Target)
          return makeFileError(Buffer.getBufferIdentifier(),
                               toString(Target.takeError()));
        if (*Target)
          Summary.Target = (*Target)->str();
        Summary.CodeObjectVersion = codeObjectVersion(M).value_or(0);
        // Preparing settles the functions and their names. If it fails, it
        // fails again in the compile, should the link need this unit.
        consumeError(prepareWithoutRecords(M, {}));
        IrSummarizer(Summary).addModule(M);
        return Error::success();
      }))
    return E;
  return Summary;
}

/// Makes a nameless symbol of each function, at the function's index.
static void addFunctions(const Program &Prog, UnitSummary &Summary) {
  for (const wavefit::Function &F : Prog.Functions) {
    SummarySymbol &Symbol = Summary.Symbols.emplace_back();
    Symbol.Flags = flagIf(F.IsAddressTaken, SummarySymbol::AddressTaken);
    if (!F.IsDefined) {
      Symbol.Name = F.Name.str();
      Symbol.Flags |= SummarySymbol::WeakReference;
      continue;
    }
    Symbol.Flags |=
        SummarySymbol::Local | SummarySymbol::Defined | SummarySymbol::Code;
    Symbol.Agprs = F.Regs.Agprs;
    Symbol.Edges.append(F.Callees);
    for (TargetSetId Id : F.IndirectCalls) {
      const TargetSet &Targets = Prog.TargetSets[Id];
      if (Targets.Kind == TargetSet::Table && Targets.Subsets.empty())
        append_range(Symbol.Edges, Targets.Functions);
      else
        Symbol.IndirectCalls.assign(1, 0);
    }
  }
  for (const Kernel &K : Prog.Kernels) {
    Summary.Symbols[K.Entry].Flags |= SummarySymbol::Kernel;
    Summary.Symbols[K.Entry].MaxWorkgroupSize =
        K.MaxWorkgroupSize.value_or(MaxWorkgroupSize);
  }
}

/// Adds the global symbols, each with an edge to the function that it names.
static void addGlobals(const CodeObject &Obj, const Program &Prog,
                       UnitSummary &Summary) {
  DenseMap<uint64_t, FunctionId> FunctionAt;
  for (auto [Id, F] : enumerate(Prog.Functions))
    if (F.IsDefined)
      FunctionAt[F.Address] = Id;

  const SymbolTable &Table = Obj.symbols();
  DenseSet<uint32_t> InData;
  for (const ElfSection &Section : Obj.sections())
    for (const ElfRelocation &Relocation : Obj.relocations(Section))
      if ((Obj.sections()[Section.sh_info].sh_flags &
           (ELF::SHF_ALLOC | ELF::SHF_EXECINSTR)) == ELF::SHF_ALLOC)
        InData.insert(Relocation.getSymbol(/*isMips64EL=*/false));
  StringSet<> Called;
  for (const wavefit::Function &F : Prog.Functions)
    for (FunctionId Callee : F.Callees)
      Called.insert(Prog.Functions[Callee].Name);

  for (auto [Index, Entry] : enumerate(Table.Symbols)) {
    if (Entry.getBinding() == ELF::STB_LOCAL)
      continue;
    SummarySymbol Symbol{Table.name(Entry).str(), SummarySymbol::Pinned};
    if (Entry.isUndefined()) {
      if (Entry.getBinding() == ELF::STB_WEAK)
        Symbol.Flags |= SummarySymbol::WeakReference;
      // Alone, an object cannot tell which undefined symbols are functions.
      if (InData.contains(Index) || !Called.contains(Symbol.Name))
        Symbol.Flags |= SummarySymbol::AddressTaken;
    } else {
      Symbol.Flags |= SummarySymbol::Defined;
      auto Found = FunctionAt.find(Obj.addressOf(Table, Entry));
      if (Found != FunctionAt.end()) {
        Symbol.Flags |= SummarySymbol::Code;
        Symbol.Edges.push_back(Found->second);
        // Its own object's calls may go to another definition of the name.
        if (Entry.getBinding() == ELF::STB_WEAK)
          Summary.Symbols[Found->second].Edges.push_back(
              Summary.Symbols.size());
      } else {
        // As a table, data may hold any function whose address is taken.
        Symbol.IndirectCalls.push_back(0);
      }
    }
    Summary.Symbols.push_back(std::move(Symbol));
  }
}

Expected<UnitSummary> wavefit::summarizeObject(MemoryBufferRef Buffer) {
  Expected<CodeObject> Obj = CodeObject::create(Buffer);
  if (!Obj)
    return Obj.takeError();
  LinkedFile File;
  ReadOptions Opts;
  Opts.InParallel = false;
  if (Error E = readLinkedFile(*Obj, File, Opts))
    return E;

  UnitSummary Summary{Obj->target().str(), Obj->version()};
  addFunctions(File.Prog, Summary);
  addGlobals(*Obj, File.Prog, Summary);
  return Summary;
}

static void transferFields(UnitSummary &Summary, Transfer &T) {
  T.text(Summary.Target);
  T.numbers(Summary.CodeObjectVersion);
  T.list(Summary.Symbols, [&](SummarySymbol &S) {
    T.text(S.Name);
    T.numbers(S.Flags, S.TypeId, S.MaxWorkgroupSize, S.MinWavesPerSimd,
              S.Agprs);
    T.numberList(S.Edges);
    T.numberList(S.References);
    T.numberList(S.IndirectCalls);
    T.list(S.Tables, [&](std::pair<uint32_t, uint32_t> &Table) {
      T.numbers(Table.first, Table.second);
    });
  });
}

std::string wavefit::encodeSummary(UnitSummary Summary) {
  return Transfer::encode(std::move(Summary), transferFields);
}

UnitSummary wavefit::decodeSummary(StringRef Bytes) {
  return Transfer::decode(Bytes, transferFields);
}
