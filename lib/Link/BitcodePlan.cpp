//===- BitcodePlan.cpp - What to compile, and within which limits ---------===//
//
// A function is compiled for the largest workgroup, and the fewest waves, of
// the kernels that may reach it. On a unified register file, functions that
// share a kernel must also agree on where VGPRs end and AGPRs begin, unless the
// kernel can afford all of both.
//
//===----------------------------------------------------------------------===//

#include "BitcodePlan.h"
#include "wavefit/Record/Record.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include <map>

using namespace llvm;
using namespace wavefit;

static bool isLinkersSymbol(StringRef Name) {
  return Name == GuardSymbol || Name.starts_with(LdsSymbolPrefix) ||
         Name.starts_with("__init_array_") || Name.starts_with("__fini_array_");
}

static bool isExported(const SummarySymbol &Symbol) {
  return Symbol.has(SummarySymbol::Defined) &&
         !Symbol.has(SummarySymbol::Local);
}

bool wavefit::chooseUnits(MutableArrayRef<PlannedUnit> Units,
                          ArrayRef<std::string> Wanted) {
  struct Resolution {
    bool IsWanted = false;
    bool IsDefined = false;
    PlannedUnit *FirstOffer = nullptr;
  };
  StringMap<Resolution> Names;
  for (const std::string &Name : Wanted)
    Names[Name].IsWanted = true;

  SmallVector<ArrayRef<SummarySymbol>> Unread;
  auto Take = [&](PlannedUnit &Unit) {
    Unit.IsNeeded = true;
    for (const SummarySymbol &Symbol : Unit.Summary.Symbols)
      if (isExported(Symbol))
        Names[Symbol.Name].IsDefined = true;
    Unread.push_back(Unit.Summary.Symbols);
  };
  auto Offer = [&](PlannedUnit &Unit) {
    for (const SummarySymbol &Symbol : Unit.Summary.Symbols) {
      if (!isExported(Symbol))
        continue;
      Resolution &Name = Names[Symbol.Name];
      if (Name.IsWanted && !Name.IsDefined)
        return Take(Unit);
      if (!Name.FirstOffer)
        Name.FirstOffer = &Unit;
    }
  };

  for (PlannedUnit &Unit : Units) {
    Unit.IsLazy ? Offer(Unit) : Take(Unit);
    while (!Unread.empty()) {
      if (Unread.back().empty()) {
        Unread.pop_back();
        continue;
      }
      const SummarySymbol &Symbol = Unread.back().consume_front();
      if (Symbol.Flags & (SummarySymbol::Defined | SummarySymbol::Local |
                          SummarySymbol::WeakReference))
        continue;
      Resolution &Name = Names[Symbol.Name];
      Name.IsWanted = true;
      if (!Name.IsDefined && Name.FirstOffer)
        Take(*Name.FirstOffer);
    }
  }
  return none_of(Names, [](const StringMapEntry<Resolution> &Name) {
    return Name.second.IsWanted && !Name.second.IsDefined &&
           !isLinkersSymbol(Name.first());
  });
}

void wavefit::findUnused(MutableArrayRef<PlannedUnit> Units,
                         ArrayRef<std::string> Wanted) {
  using Place = std::pair<const PlannedUnit *, uint32_t>;
  StringMap<SmallVector<Place, 1>> Unvisited;
  SetVector<Place> Used;
  auto UseName = [&](StringRef Name) {
    Used.insert_range(std::exchange(Unvisited[Name], {}));
  };
  for (const PlannedUnit &Unit : Units) {
    if (!Unit.IsNeeded)
      continue;
    for (auto [Index, Symbol] : enumerate(Unit.Summary.Symbols)) {
      if (isExported(Symbol))
        Unvisited[Symbol.Name].emplace_back(&Unit, Index);
      if (Symbol.has(SummarySymbol::Pinned) ||
          (Symbol.has(SummarySymbol::Defined) &&
           !Symbol.has(SummarySymbol::Discardable)))
        Used.insert({&Unit, Index});
    }
  }
  for_each(Wanted, UseName);
  for (size_t I = 0; I != Used.size(); ++I) {
    auto [Unit, Index] = Used[I];
    const SummarySymbol &Symbol = Unit->Summary.Symbols[Index];
    if (!Symbol.has(SummarySymbol::Local))
      UseName(Symbol.Name);
    for (uint32_t Other :
         concat<const uint32_t>(Symbol.Edges, Symbol.References))
      Used.insert({Unit, Other});
    for (uint32_t Table : make_first_range(Symbol.Tables))
      Used.insert({Unit, Table});
  }

  for (PlannedUnit &Unit : Units)
    for (auto [Index, Symbol] : enumerate(Unit.Summary.Symbols))
      if (Unit.IsNeeded && Symbol.has(SummarySymbol::Discardable) &&
          !Used.contains({&Unit, Index}))
        Unit.Unused.push_back(Symbol.Name);
}

namespace {

using NodeId = uint32_t;

/// A symbol with the edges of all its definitions, or a type of indirect call.
struct Node {
  SmallVector<NodeId, 2> Edges;
  bool IsAddressTaken = false;
  bool IsWritable = false;
  unsigned OwnAgprs = 0;
  FunctionLimits Limits;
};

struct KernelNode {
  NodeId Id;
  unsigned MaxWorkgroupSize;
  unsigned MinWavesPerSimd;
};

class Graph {
public:
  explicit Graph(ArrayRef<PlannedUnit> Units);

  /// Walks from each kernel in turn. \p Visit sees a node for the first kernel
  /// that reaches it, and \p Meet for later ones, which go no further.
  void walk(ArrayRef<KernelNode> From,
            function_ref<void(const KernelNode &, NodeId)> Visit,
            function_ref<void(const KernelNode &, NodeId)> Meet = nullptr);

  std::vector<Node> Nodes;
  std::vector<KernelNode> Kernels;
  /// By unit, then by symbol. Empty for a unit that is not needed.
  std::vector<std::vector<NodeId>> NodeOf;

private:
  NodeId addNode() {
    Nodes.emplace_back();
    return Nodes.size() - 1;
  }
  void addSymbols(const UnitSummary &Summary, std::vector<NodeId> &Ids);
  void addEdges(const SummarySymbol &Symbol, NodeId Id, ArrayRef<NodeId> Ids);
  NodeId nodeOfType(uint32_t TypeId);

  StringMap<NodeId> Globals;
  std::map<uint32_t, NodeId> Types;
  NodeId AnyType = addNode();
  NodeId Untyped = addNode(); ///< Leads to functions that match every call.
};

} // namespace

NodeId Graph::nodeOfType(uint32_t TypeId) {
  auto [It, IsNew] = Types.try_emplace(TypeId);
  if (IsNew) {
    It->second = addNode();
    Nodes[It->second].Edges.push_back(Untyped);
    Nodes[AnyType].Edges.push_back(It->second);
  }
  return It->second;
}

void Graph::addSymbols(const UnitSummary &Summary, std::vector<NodeId> &Ids) {
  for (const SummarySymbol &Symbol : Summary.Symbols) {
    NodeId Id = Nodes.size();
    if (!Symbol.has(SummarySymbol::Local))
      Id = Globals.try_emplace(Symbol.Name, Id).first->second;
    if (Id == Nodes.size())
      addNode();
    Ids.push_back(Id);

    Node &N = Nodes[Id];
    N.IsAddressTaken |= Symbol.has(SummarySymbol::AddressTaken);
    N.IsWritable |= Symbol.has(SummarySymbol::Defined) &&
                    !Symbol.has(SummarySymbol::ConstantTable);
    N.OwnAgprs = std::max(N.OwnAgprs, Symbol.Agprs);
    if (Symbol.has(SummarySymbol::Kernel))
      Kernels.push_back({Id, Symbol.MaxWorkgroupSize, Symbol.MinWavesPerSimd});
  }
}

void Graph::addEdges(const SummarySymbol &Symbol, NodeId Id,
                     ArrayRef<NodeId> Ids) {
  auto Connect = [&](NodeId From, NodeId To) {
    Nodes[From].Edges.push_back(To);
  };
  for (uint32_t Edge : Symbol.Edges)
    Connect(Id, Ids[Edge]);
  for (auto [Table, TypeId] : Symbol.Tables) {
    Connect(Id, Ids[Table]);
    if (Nodes[Ids[Table]].IsWritable)
      Connect(Id, nodeOfType(TypeId));
  }
  for (uint32_t TypeId : Symbol.IndirectCalls)
    Connect(Id, TypeId ? nodeOfType(TypeId) : AnyType);
  if (Symbol.has(SummarySymbol::Code) && !Symbol.has(SummarySymbol::Kernel) &&
      Nodes[Id].IsAddressTaken)
    Connect(Symbol.TypeId ? nodeOfType(Symbol.TypeId) : Untyped, Id);
}

Graph::Graph(ArrayRef<PlannedUnit> Units) : NodeOf(Units.size()) {
  Nodes[AnyType].Edges.push_back(Untyped);
  for (auto [Unit, Ids] : zip(Units, NodeOf))
    if (Unit.IsNeeded)
      addSymbols(Unit.Summary, Ids);
  for (auto [Unit, Ids] : zip(Units, NodeOf))
    for (auto [Symbol, Id] : zip(Unit.Summary.Symbols, Ids))
      addEdges(Symbol, Id, Ids);
}

void Graph::walk(ArrayRef<KernelNode> From,
                 function_ref<void(const KernelNode &, NodeId)> Visit,
                 function_ref<void(const KernelNode &, NodeId)> Meet) {
  std::vector<bool> IsSeen(Nodes.size());
  SmallVector<NodeId> Pending;
  for (const KernelNode &Kernel : From) {
    Pending.push_back(Kernel.Id);
    while (!Pending.empty()) {
      NodeId Id = Pending.pop_back_val();
      if (!IsSeen[Id]) {
        IsSeen[Id] = true;
        Visit(Kernel, Id);
        Pending.append(Nodes[Id].Edges);
      } else if (Meet) {
        Meet(Kernel, Id);
      }
    }
  }
}

static void deriveLaunchBounds(Graph &G) {
  std::vector<KernelNode> Order = G.Kernels;
  stable_sort(Order, [](const KernelNode &A, const KernelNode &B) {
    return A.MaxWorkgroupSize > B.MaxWorkgroupSize;
  });
  G.walk(Order, [&](const KernelNode &Kernel, NodeId Id) {
    G.Nodes[Id].Limits.MaxWorkgroupSize =
        std::clamp(Kernel.MaxWorkgroupSize, 1u, MaxWorkgroupSize);
  });
  stable_sort(Order, [](const KernelNode &A, const KernelNode &B) {
    return A.MinWavesPerSimd < B.MinWavesPerSimd;
  });
  G.walk(Order, [&](const KernelNode &Kernel, NodeId Id) {
    if (Kernel.MinWavesPerSimd > 1)
      G.Nodes[Id].Limits.MinWavesPerSimd = Kernel.MinWavesPerSimd;
  });
}

static unsigned registerBudget(const Processor &Proc,
                               const FunctionLimits &Limits) {
  unsigned WaveSize = Proc.defaultWaveSize();
  unsigned Waves = wavesPerSimdOfWorkgroup(
      Proc, WaveSize, *Limits.MaxWorkgroupSize, /*InWgpMode=*/false);
  Waves = std::max(Waves, Limits.MinWavesPerSimd.value_or(0));
  return maxVgprsForWaves(Proc, WaveSize,
                          std::min<unsigned>(Waves, Proc.MaxWavesPerSimd));
}

static void deriveAgprs(Graph &G, const Processor &Proc) {
  std::vector<KernelNode> Tight;
  for (const KernelNode &Kernel : G.Kernels)
    if (registerBudget(Proc, G.Nodes[Kernel.Id].Limits) < 2u * Proc.MaxVgprs)
      Tight.push_back(Kernel);
  IntEqClasses Groups(G.Nodes.size());
  auto Join = [&](const KernelNode &Kernel, NodeId Id) {
    Groups.join(Kernel.Id, Id);
  };
  G.walk(Tight, Join, Join);
  Groups.compress();

  std::vector<unsigned> AgprsOfGroup(Groups.getNumClasses());
  for (auto [Id, N] : enumerate(G.Nodes))
    AgprsOfGroup[Groups[Id]] = std::max(AgprsOfGroup[Groups[Id]], N.OwnAgprs);
  for (auto [Id, N] : enumerate(G.Nodes)) {
    if (!N.Limits.MaxWorkgroupSize)
      continue;
    // Another kernel's need must still leave this function VGPRs to work with.
    constexpr unsigned FewestVgprs = 48;
    unsigned Budget = registerBudget(Proc, N.Limits);
    unsigned Spare = Budget - std::min(Budget, FewestVgprs);
    N.Limits.Agprs = std::min<unsigned>(
        std::max(N.OwnAgprs, std::min(AgprsOfGroup[Groups[Id]], Spare)),
        Proc.MaxVgprs);
  }
}

void wavefit::deriveLimits(MutableArrayRef<PlannedUnit> Units,
                           const Processor &Proc) {
  Graph G(Units);
  deriveLaunchBounds(G);
  if (Proc.hasUnifiedFile())
    deriveAgprs(G, Proc);
  for (auto [Unit, Ids] : zip(Units, G.NodeOf)) {
    for (auto [Symbol, Id] : zip(Unit.Summary.Symbols, Ids)) {
      const Node &N = G.Nodes[Id];
      // A kernel that calls nothing shares its registers with nothing.
      bool IsAlone = Symbol.has(SummarySymbol::Kernel) && N.Edges.empty();
      if (Symbol.has(SummarySymbol::Code) && N.Limits.MaxWorkgroupSize &&
          !IsAlone)
        Unit.LimitsOf[Symbol.Name] = N.Limits;
    }
  }
}
