//===- InlineAssembly.cpp - What assembly text hides ----------------------===//
//
// The compiler counts the operands and clobbers of inline assembly, not its
// text. Text that could do more than that makes the linker read the code.
//
//===----------------------------------------------------------------------===//

#include "Internal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace wavefit;

static bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

static bool startsWithAny(StringRef Word, ArrayRef<StringLiteral> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Word.starts_with(P); });
}

static bool isRegisterName(StringRef Word) {
  if (startsWithAny(Word, {"vcc", "flat_scratch", "xnack_mask"}))
    return true;
  // "v[4:7]" leaves the bare letter.
  return is_contained({"v", "s", "a", "acc"}, Word.rtrim("0123456789"));
}

static bool isPlainMnemonic(StringRef Word) {
  // These jump, index registers, or may use VCC without naming it.
  for (StringRef Part : {"pc_", "call", "fork", "rfe", "movrel", "gpr_idx",
                         "vgpr", "v_cmp", "cndmask", "_co_", "v_div_", "vcc"})
    if (Word.contains(Part))
      return false;
  // Before gfx9, the carry of these goes to VCC.
  if (startsWithAny(
          Word, {"v_addc", "v_subb", "v_add_u32", "v_sub_u32", "v_subrev_u32"}))
    return false;
  return startsWithAny(Word, {"s_", "v_", "ds_", "global_", "flat_", "buffer_",
                              "tbuffer_", "image_"});
}

static bool isPlainStatement(StringRef Line) {
  Line = Line.split(';').first.split("//").first.trim();
  if (Line.empty())
    return true;
  StringRef Mnemonic = Line.take_while(isWordCharacter);
  Line = Line.drop_front(Mnemonic.size());
  if (!isPlainMnemonic(Mnemonic) || Line.ltrim().starts_with(":"))
    return false;
  while (!(Line = Line.drop_until(isWordCharacter)).empty()) {
    StringRef Word = Line.take_while(isWordCharacter);
    if (isRegisterName(Word))
      return false;
    Line = Line.drop_front(Word.size());
  }
  return true;
}

bool wavefit::isOpaque(const InlineAsm &Asm, const Module &M) {
  std::string Text = StringRef(Asm.getAsmString()).lower();
  std::replace(Text.begin(), Text.end(), '\r', '\n');
  if (StringRef(Text).trim().empty())
    return false;
  // The module's own assembly can define macros with the names of instructions.
  return !M.getModuleInlineAsm().empty() ||
         !all_of(split(Text, '\n'), isPlainStatement);
}

/// The end of the AGPRs in a constraint such as "{a49}" or "{a[0:3]}", or 0.
static unsigned namedAgprs(StringRef Code) {
  unsigned Last = 0;
  if (!Code.consume_front("{a") || !Code.consume_back("}"))
    return 0;
  Code = Code.trim("[]");
  return to_integer(Code.substr(Code.rfind(':') + 1), Last, 10) ? Last + 1 : 0;
}

static unsigned agprsOf(const CallBase &Call, const InlineAsm &Asm) {
  unsigned Named = 0, Allocated = 0, NumResults = 0, NumArguments = 0;
  for (const InlineAsm::ConstraintInfo &Operand : Asm.ParseConstraints()) {
    Type *Ty = nullptr;
    if (Operand.hasArg()) {
      Ty = Call.getArgOperand(NumArguments++)->getType();
    } else if (Operand.Type == InlineAsm::isOutput) {
      Ty = Call.getType();
      if (Ty->isStructTy())
        Ty = Ty->getStructElementType(NumResults++);
    }
    for (StringRef Code : Operand.Codes) {
      Named = std::max(Named, namedAgprs(Code));
      if (Code == "a" && Ty && Ty->isSized())
        Allocated += alignTo(
            divideCeil(Call.getDataLayout().getTypeStoreSize(Ty), 4), 2);
    }
  }
  return Named + Allocated;
}

unsigned wavefit::neededAgprs(const Function &F) {
  unsigned Agprs = 0;
  StringRef Stated = F.getFnAttribute("amdgpu-agpr-alloc").getValueAsString();
  to_integer(Stated.split(',').first, Agprs);
  for (const BasicBlock &Block : F)
    for (const Instruction &I : Block)
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
          Agprs = std::max(Agprs, agprsOf(*Call, *Asm));
  return Agprs;
}
