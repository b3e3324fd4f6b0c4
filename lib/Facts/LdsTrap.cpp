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
  std::vector<bool> IsTarget = Code.findBranchTargets();

  // Each run of lines that the same lanes execute together is one block.
  bool HasTrap = false, HasLds = false, IsAfterTailCall = false;
  for (size_t Line = 0; Line != Code.size(); ++Line) {
    const DecodedInst &Inst = Code[Line];
    uint16_t Traits = Inst.Size.Traits;
    if (IsTarget[Line])
      HasTrap = HasLds = IsAfterTailCall = false;
    bool IsTrapSite = (Traits & Traps) || branchesToTrap(Code, Line);
    bool DoesWork = !(Traits & WritesExec) &&
                    (Inst.Size.Vgprs || Inst.Op == Operation::SwapPc ||
                     Inst.Op == Operation::SetPc);
    HasLds |= (Traits & TouchesLds) != 0;
    if (IsTrapSite ? HasLds || IsAfterTailCall : HasTrap && DoesWork)
      return true;
    HasTrap |= IsTrapSite;
    if (IsTrapSite ||
        (fallsThrough(Inst.Op) && !isBranch(Inst.Op) && !(Traits & WritesExec)))
      continue;
    HasTrap = HasLds = false;
    IsAfterTailCall = Inst.Op == Operation::SetPc && (Traits & UsesPc);
  }
  return false;
}
