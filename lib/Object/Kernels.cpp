//===- Kernels.cpp - Descriptors paired with their metadata ---------------===//

#include "wavefit/Object/Kernels.h"
#include "wavefit/Support/Diagnostics.h"
#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;
using namespace llvm::ELF;
using namespace wavefit;

/// Maps the address of each entry field of a relocatable file to its target.
static DenseMap<uint64_t, uint64_t>
readEntryRelocations(const CodeObject &Obj) {
  DenseMap<uint64_t, uint64_t> Entries;
  if (!Obj.isRelocatable())
    return Entries;
  const SymbolTable &Table = Obj.symbols();
  for (const ElfSection &Section : Obj.sections()) {
    if (Section.sh_type != SHT_RELA || Section.sh_info >= Obj.sections().size())
      continue;
    const ElfSection &Target = Obj.sections()[Section.sh_info];
    uint64_t Base = Obj.addressOf(Target);
    if (!Base)
      continue;
    for (const ElfRelocation &Rel : Obj.relocations(Section))
      if (Rel.getType(false) == R_AMDGPU_REL64 &&
          Rel.getSymbol(false) < Table.Symbols.size() &&
          Rel.r_offset < Target.sh_size)
        Entries[Base + Rel.r_offset] =
            Obj.addressOf(Table, Table.Symbols[Rel.getSymbol(false)]) +
            Rel.r_addend - Descriptor::EntryFieldOffset;
  }
  return Entries;
}

static Expected<std::vector<DeclaredKernel>>
readDescriptors(const CodeObject &Obj) {
  DenseSet<uint64_t> Exported;
  for (const ElfSymbol &Symbol : Obj.dynamicSymbols().Symbols)
    if (Symbol.getType() != STT_FUNC)
      Exported.insert(Obj.addressOf(Obj.dynamicSymbols(), Symbol));
  DenseMap<uint64_t, uint64_t> Entries = readEntryRelocations(Obj);

  std::vector<DeclaredKernel> Kernels;
  const SymbolTable &Table = Obj.symbols();
  for (const ElfSymbol &Symbol : Table.Symbols) {
    uint64_t Address = Obj.addressOf(Table, Symbol);
    if (!Address || Symbol.getType() == STT_FUNC)
      continue;
    StringRef Name = Table.name(Symbol);
    if (!Name.consume_back(DescriptorSuffix))
      continue;
    StringRef Bytes = Obj.bytesAt(Address);
    if (Bytes.size() < Descriptor::Size)
      return Obj.error("the descriptor of kernel " + quoteSymbol(Name) +
                       " is cut short\nbuild or copy the file again");

    DeclaredKernel &Kernel = Kernels.emplace_back();
    Kernel.Name = Name;
    Kernel.Desc.emplace(Bytes);
    Kernel.DescriptorAddress = Address;
    Kernel.IsLocal = Symbol.getBinding() == STB_LOCAL;
    Kernel.IsExported =
        Obj.isRelocatable()
            ? !Kernel.IsLocal && (Symbol.getVisibility() == STV_DEFAULT ||
                                  Symbol.getVisibility() == STV_PROTECTED)
            : Exported.contains(Address);
    uint64_t Entry =
        Entries.lookup_or(Address + Descriptor::EntryFieldOffset,
                          Address + uint64_t(Kernel.Desc->entryOffset()));
    const ElfSection *Code = Obj.sectionAt(Entry);
    if (Code && (Code->sh_flags & SHF_EXECINSTR) && Entry != Address)
      Kernel.EntryAddress = Entry;
  }
  return Kernels;
}

static bool agree(const CodeObject &Obj, const KernelMetadata &Entry,
                  const Descriptor &Desc) {
  const Processor *Proc = Obj.target().Proc;
  unsigned Vgprs = Entry.VgprCount.value_or(0);
  return Entry.GroupSegmentFixedSize == Desc.ldsBytes() &&
         Entry.PrivateSegmentFixedSize == Desc.scratchBytes() &&
         Entry.KernargSegmentSize == Desc.kernargBytes() &&
         (!Proc || Vgprs <= Desc.vgprs(*Proc));
}

Expected<std::vector<DeclaredKernel>> wavefit::readKernels(
    const CodeObject &Obj, ArrayRef<MetadataNote> Notes,
    function_ref<bool(const KernelMetadata &, uint64_t)> IsOwnEntry) {
  Expected<std::vector<DeclaredKernel>> Found = readDescriptors(Obj);
  if (!Found)
    return Found.takeError();

  constexpr unsigned None = UINT_MAX;
  struct Slot {
    unsigned InFound = None;
    unsigned InResult = None;
    bool IsSettled = false;
  };
  DenseMap<CachedHashStringRef, Slot> Slots;
  Slots.reserve(Found->size());
  // Of several local descriptors of one name, the exported one is the kernel.
  for (auto [Index, Kernel] : enumerate(*Found)) {
    Slot &S = Slots[CachedHashStringRef(Kernel.Name)];
    if (S.InFound == None || Kernel.IsExported)
      S.InFound = Index;
  }

  std::vector<DeclaredKernel> Result;
  Result.reserve(Found->size());
  std::vector<bool> IsListed(Found->size());
  for (const MetadataNote &Note : Notes)
    for (const KernelMetadata &Entry : Note.Kernels) {
      StringRef Name = Entry.Symbol;
      Name.consume_back(DescriptorSuffix);
      Slot &S = Slots[CachedHashStringRef(Name)];
      if (S.InResult == None) {
        S.InResult = Result.size();
        Result.push_back(S.InFound == None ? DeclaredKernel{Name}
                                           : (*Found)[S.InFound]);
        Result.back().Metadata = Entry;
        if (S.InFound != None)
          IsListed[S.InFound] = true;
      }
      DeclaredKernel &Kernel = Result[S.InResult];
      if (S.IsSettled || !Kernel.Desc)
        continue;
      S.IsSettled = IsOwnEntry ? IsOwnEntry(Entry, Kernel.DescriptorAddress)
                               : agree(Obj, Entry, *Kernel.Desc);
      if (S.IsSettled)
        Kernel.Metadata = Entry;
    }
  for (auto [Index, Kernel] : enumerate(*Found))
    if (!IsListed[Index])
      Result.push_back(Kernel);
  return Result;
}
