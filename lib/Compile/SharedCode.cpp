//===- SharedCode.cpp - Generating each distinct function once ------------===//

#include "SharedCode.h"
#include "Isolate.h"
#include "wavefit/Pass/Calls.h"
#include "wavefit/Pass/Describe.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace wavefit;

using FunctionList = SmallVector<const Function *, 4>;

static FunctionList definedCallees(const Function &F) {
  FunctionList Callees;
  for (const GlobalValue *Callee : collectCalls(F).Callees)
    if (const auto *Body =
            dyn_cast_or_null<Function>(Callee->getAliaseeObject()))
      if (!Body->isDeclarationForLinker())
        Callees.push_back(Body);
  return Callees;
}

/// The link keeps the compiler's figures for a kernel that stays within its
/// unit, so the compiler must see all of that.
static SetVector<const Function *> reachedByKernels(const Module &M) {
  SetVector<const Function *> Reached;
  for (const Function &F : M)
    if (isKernel(F))
      Reached.insert(&F);
  for (size_t I = 0; I != Reached.size(); ++I)
    Reached.insert_range(definedCallees(*Reached[I]));
  return Reached;
}

namespace {
class Generator {
public:
  Generator(MachineMaker MakeMachine, const CodeStore &Store)
      : MakeMachine(MakeMachine), Store(Store) {}

  /// Adds the code of \p F to Ready, which has that of its callees, unless the
  /// back end has something to say about it.
  Error add(const Function &F);

  ReadyCode Ready;

private:
  MachineMaker MakeMachine;
  const CodeStore &Store;
  std::unique_ptr<TargetMachine> TM;
};
} // namespace

Error Generator::add(const Function &F) {
  IsolatedFunction Alone = isolate(F);
  std::string Recipe = Alone.Ir;
  StringMap<RegisterMask> Masks;
  StringMap<std::string> Symbols;
  GlobalSet Callees = collectCalls(F).Callees;
  for (const auto &[Name, Global] : Alone.Renamed) {
    Symbols[Name] = symbolName(*Global);
    auto Callee = Ready.find(dyn_cast<Function>(Global));
    if (!Callees.contains(Global) || Callee == Ready.end() ||
        Callee->second.Mask.empty())
      continue;
    Recipe += '\0' + Name;
    for (uint32_t Word : Masks[Name] = Callee->second.Mask)
      Recipe += ',' + utohexstr(Word);
  }

  bool NeedsModule = false;
  Expected<std::string> Encoded = Store(Recipe, [&]() -> Expected<std::string> {
    if (!TM)
      TM = MakeMachine();
    Expected<FunctionCode> Code = FunctionCode::generate(Alone.Ir, *TM, Masks);
    NeedsModule = !Code;
    if (NeedsModule)
      return Code.takeError();
    return std::move(*Code).encode();
  });
  if (NeedsModule) {
    TM.reset();
    consumeError(Encoded.takeError());
    return Error::success();
  }
  if (!Encoded)
    return Encoded.takeError();
  (Ready[&F] = FunctionCode::decode(*Encoded)).renameSymbols(Symbols);
  return Error::success();
}

Expected<ReadyCode> wavefit::generateSharedCode(Module &M,
                                                MachineMaker MakeMachine,
                                                const CodeStore &Store) {
  if (!Store)
    return ReadyCode();

  // A function's code depends on its callees' masks, so it waits for them. It
  // waits for ever if one is compiled in the module, or calls it in turn.
  SetVector<const Function *> Staying = reachedByKernels(M);
  DenseMap<const Function *, FunctionList> Callers;
  DenseMap<const Function *, unsigned> NumAwaited;
  std::vector<const Function *> Queue;
  for (const Function *F : findIsolable(M)) {
    if (Staying.contains(F))
      continue;
    FunctionList Callees = definedCallees(*F);
    for (const Function *Callee : Callees)
      Callers[Callee].push_back(F);
    NumAwaited[F] = Callees.size();
    if (Callees.empty())
      Queue.push_back(F);
  }
  Generator Functions(MakeMachine, Store);
  for (size_t I = 0; I != Queue.size(); ++I) {
    const Function *F = Queue[I];
    if (Error E = Functions.add(*F))
      return E;
    if (Functions.Ready.contains(F))
      for (const Function *Caller : Callers.lookup(F))
        if (--NumAwaited[Caller] == 0)
          Queue.push_back(Caller);
  }
  return std::move(Functions.Ready);
}
