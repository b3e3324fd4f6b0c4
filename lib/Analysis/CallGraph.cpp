//===- CallGraph.cpp - The graph, and maxima over what is reached ---------===//

#include "CallGraph.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>

using namespace llvm;
using namespace wavefit;

CallGraph::CallGraph(const Program &Prog)
    : NumFunctions(Prog.Functions.size()) {
  auto AddNode = [&](ArrayRef<FunctionId> Callees, ArrayRef<TargetSetId> Sets) {
    append_range(Out.Items, Callees);
    for (TargetSetId Set : Sets)
      Out.Items.push_back(NumFunctions + Set);
    Out.endList();
  };
  for (const Function &F : Prog.Functions)
    AddNode(F.Callees, F.IndirectCalls);
  for (const TargetSet &Set : Prog.TargetSets)
    AddNode(Set.Functions, Set.Subsets);
  reverseEdges();
  findComponents();
}

void CallGraph::reverseEdges() {
  In.Starts.assign(size() + 1, 0);
  for (NodeId To : Out.Items)
    ++In.Starts[To];
  std::partial_sum(In.Starts.begin(), In.Starts.end(), In.Starts.begin());
  In.Items.resize(Out.Items.size());
  for (NodeId From = size(); From--;)
    for (NodeId To : successors(From))
      In.Items[--In.Starts[To]] = From;
}

// Tarjan's algorithm, with its own stack.
void CallGraph::findComponents() {
  Component.assign(size(), NoNode);
  std::vector<uint32_t> Order(size()), Lowest(size());
  std::vector<NodeId> Open;
  std::vector<std::pair<NodeId, uint32_t>> Path;
  uint32_t Visited = 0;
  auto Enter = [&](NodeId N) {
    Order[N] = Lowest[N] = ++Visited;
    Open.push_back(N);
    Path.emplace_back(N, 0);
  };
  for (NodeId Root = 0; Root != size(); ++Root) {
    if (!Order[Root])
      Enter(Root);
    while (!Path.empty()) {
      NodeId N = Path.back().first;
      if (Path.back().second != successors(N).size()) {
        NodeId Next = successors(N)[Path.back().second++];
        if (!Order[Next])
          Enter(Next);
        else if (Component[Next] == NoNode)
          Lowest[N] = std::min(Lowest[N], Order[Next]);
        continue;
      }
      Path.pop_back();
      if (Lowest[N] != Order[N]) {
        NodeId Parent = Path.back().first;
        Lowest[Parent] = std::min(Lowest[Parent], Lowest[N]);
        continue;
      }
      do {
        Component[Open.back()] = numComponents();
        Members.Items.push_back(Open.back());
        Open.pop_back();
      } while (Members.Items.back() != N);
      Members.endList();
    }
  }
}

bool CallGraph::isRecursive(NodeId N) const {
  return members(componentOf(N)).size() > 1 || is_contained(successors(N), N);
}

std::vector<FunctionId> CallGraph::pathWithinComponent(NodeId From,
                                                       NodeId To) const {
  DenseMap<NodeId, NodeId> CameFrom;
  std::vector<NodeId> Queue = {From};
  for (size_t I = 0; !CameFrom.contains(To); ++I) {
    NodeId N = Queue[I];
    for (NodeId Next : successors(N))
      if (componentOf(Next) == componentOf(From) &&
          CameFrom.try_emplace(Next, N).second)
        Queue.push_back(Next);
  }
  std::vector<FunctionId> Path;
  NodeId N = To;
  do {
    if (isFunction(N))
      Path.push_back(N);
    N = CameFrom[N];
  } while (N != From);
  std::reverse(Path.begin(), Path.end());
  return Path;
}

// The largest values spread to callers first, so each node is set once.
Maximum::Maximum(const CallGraph &Graph,
                 function_ref<uint32_t(FunctionId)> OwnValue)
    : Graph(&Graph) {
  // Ascending keys are descending values, then ascending functions.
  std::vector<uint64_t> Sources;
  for (NodeId N = 0; Graph.isFunction(N); ++N)
    if (uint32_t Value = OwnValue(N))
      Sources.push_back(uint64_t(~Value) << 32 | N);
  if (Sources.empty())
    return;
  if (!is_sorted(Sources))
    sort(Sources);
  Values.assign(Graph.size(), 0);
  Via.assign(Graph.size(), NoNode);

  std::vector<NodeId> Queue;
  for (size_t Next = 0; Next != Sources.size();) {
    uint32_t Value = ~(Sources[Next] >> 32);
    Queue.clear();
    for (; Next != Sources.size() && ~uint32_t(Sources[Next] >> 32) == Value;
         ++Next)
      if (NodeId N = Sources[Next]; !Values[N]) {
        Values[N] = Value;
        Queue.push_back(N);
      }
    for (size_t I = 0; I != Queue.size(); ++I)
      for (NodeId Caller : Graph.predecessors(Queue[I]))
        if (!Values[Caller]) {
          Values[Caller] = Value;
          Via[Caller] = Queue[I];
          Queue.push_back(Caller);
        }
  }
}

std::vector<FunctionId> Maximum::chain(NodeId From) const {
  std::vector<FunctionId> Chain;
  for (NodeId N = From; N != NoNode; N = Via.empty() ? NoNode : Via[N])
    if (Graph->isFunction(N))
      Chain.push_back(N);
  return Chain;
}
