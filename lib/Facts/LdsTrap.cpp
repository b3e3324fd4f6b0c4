//===- LdsTrap.cpp - The trap that stands for unallocated LDS -------------===//

#include "LdsTrap.h"

using namespace wavefit;

/// Where s_trap may not stop the wave, the compiler branches to a block that
/// traps and then halts. That branch stands where the trap would.
static bool branchesToTrap(const Listing &Code, size_t Line) {
  if (Code[Line].Op != Operation::BranchIfAnyLane)
    return false;
  std::optional<size_t> Target = Code.lineAt(Code.branchTarget(Line));
  return Target && *Target + 1 != Code.size() &&
         (Code[*Target].Size.Traits & Traps) &&
         Code[*Target + 1].Op == Operation::AskHost;
}

bool wavefit::hasLdsTrap(const Listing &Code) {
  std::vector<bool> IsTarget(Code.size());
  for (size_t Line = 0; Line != Code.size(); ++Line)
    if (isBranch(Code[Line].Op))
      if (std::optional<size_t> Target = Code.lineAt(Code.branchTarget(Line)))
        IsTarget[*Target] = true;

  // Each run of lines that the same lanes execute together is one block.
  bool HasTrap = false, HasLds = false;
  for (size_t Line = 0; Line != Code.size(); ++Line) {
    const DecodedInst &Inst = Code[Line];
    if (IsTarget[Line])
      HasTrap = HasLds = false;
    bool IsTrapSite = (Inst.Size.Traits & Traps) || branchesToTrap(Code, Line);
    HasTrap |= IsTrapSite;
    HasLds |= (Inst.Size.Traits & TouchesLds) != 0;
    // The address may also go to a callee.
    if (HasTrap && (HasLds || Inst.Op == Operation::SwapPc))
      return true;
    // After a tail call the trap is dead code, which only this case leaves.
    if (Inst.Op == Operation::SetPc) {
      size_t Next = Line + 1;
      while (Next != Code.size() && !IsTarget[Next] &&
             !(Code[Next].Size.Traits & (Traps | UsesPc)) &&
             fallsThrough(Code[Next].Op))
        ++Next;
      if (Next != Code.size() && !IsTarget[Next] && HasLds &&
          (Code[Next].Size.Traits & Traps))
        return true;
    }
    if (!IsTrapSite && (!fallsThrough(Inst.Op) || isBranch(Inst.Op) ||
                        (Inst.Size.Traits & WritesExec)))
      HasTrap = HasLds = false;
  }
  return false;
}
