//===- DescribeCode.cpp - From an analysis to a report --------------------===//

#include "DescribeCode.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace wavefit;

/// Thousands of callers may share a table of thousands of functions. A larger
/// set is listed once, not for each caller.
static constexpr size_t MaxInlinedTargets = 256;

Figure wavefit::figureOf(Resource R) {
  switch (R) {
  case Resource::Vgprs:
    return Figure::ArchVgprs;
  case Resource::Agprs:
    return Figure::Agprs;
  case Resource::Sgprs:
    return Figure::Sgprs;
  case Resource::Stack:
    return Figure::Scratch;
  case Resource::DynamicStack:
    return Figure::DynamicStack;
  case Resource::Lds:
    return Figure::Lds;
  }
  llvm_unreachable("unknown resource");
}

static const SymbolName *nameOf(const Function &F, NameTable &Names) {
  return F.Name.empty() ? Names.intern(F.displayName()) : Names.intern(F.Name);
}

KernelCode wavefit::describeKernelCode(const Analysis &Needs, unsigned Index,
                                       NameTable &Names) {
  const Program &Prog = Needs.program();
  const Usage &Total = Needs.kernel(Index).Total;
  KernelCode Code{DerivedFigures(Prog.Target, Total)};
  if (!Total.MakesCalls)
    return Code;
  for (Resource R : AllResources) {
    if (!Code.Required.AtLeast[figureOf(R)].value_or(0))
      continue;
    std::vector<FunctionId> Path = Needs.chain(Prog.Kernels[Index].Entry, R);
    if (Path.size() < 2)
      continue;
    CallChain &Chain = Code.Chains.emplace_back(CallChain{R});
    constexpr unsigned Half = CallChain::MaxLinks / 2;
    if (Path.size() > CallChain::MaxLinks) {
      Chain.Omitted = Path.size() - CallChain::MaxLinks;
      Path.erase(Path.begin() + Half, Path.end() - Half);
    }
    for (FunctionId Id : Path) {
      DerivedFigures Own(Prog.Target, Needs.own(Id));
      Chain.Links.push_back({nameOf(Prog.Functions[Id], Names),
                             Own.AtLeast[figureOf(R)].value_or(0)});
    }
  }
  return Code;
}

/// Returns the members of the set \p Id, or nothing if there are many.
static std::vector<FunctionId> fewTargets(const Program &Prog, TargetSetId Id) {
  std::vector<FunctionId> Members;
  SmallSetVector<TargetSetId, 4> Sets;
  Sets.insert(Id);
  for (size_t I = 0; I != Sets.size(); ++I) {
    const TargetSet &Set = Prog.TargetSets[Sets[I]];
    if (Members.size() + Set.Functions.size() > MaxInlinedTargets ||
        Sets.size() + Set.Subsets.size() > MaxInlinedTargets)
      return {};
    append_range(Members, Set.Functions);
    Sets.insert_range(Set.Subsets);
  }
  return Members;
}

void wavefit::describeFunctions(const Analysis &Needs, NameTable &Names,
                                ObjectReport &Report) {
  const Program &Prog = Needs.program();
  std::vector<const SymbolName *> NameById;
  for (const Function &F : Prog.Functions)
    NameById.push_back(nameOf(F, Names));

  Report.Functions.reserve(Prog.Functions.size());
  bool HasIndirectCalls = false;
  for (auto [Id, F] : enumerate(Prog.Functions)) {
    FunctionReport Item{NameById[Id], F.IsKernel, F.IsDefined,
                        DerivedFigures(Prog.Target, Needs.own(Id)),
                        DerivedFigures(Prog.Target, Needs.total(Id))};
    SmallSetVector<FunctionId, 8> Callees(F.Callees.begin(), F.Callees.end());
    for (TargetSetId Set : F.IndirectCalls)
      Callees.insert_range(fewTargets(Prog, Set));
    for (FunctionId Callee : Callees)
      Item.Calls.push_back(NameById[Callee]);
    append_range(Item.IndirectCalls, F.IndirectCalls);
    HasIndirectCalls |= !F.IndirectCalls.empty();
    Report.Functions.push_back(std::move(Item));
  }
  if (!HasIndirectCalls)
    return;
  for (const TargetSet &Set : Prog.TargetSets) {
    TargetSetReport &Item = Report.TargetSets.emplace_back();
    for (FunctionId Member : Set.Functions)
      Item.Functions.push_back(NameById[Member]);
    append_range(Item.Subsets, Set.Subsets);
  }
}
