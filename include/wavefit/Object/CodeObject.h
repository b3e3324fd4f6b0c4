//===- CodeObject.h - A view of one AMDGPU ELF file -------------*- C++ -*-===//
//
// Relocatable and linked files look alike from here: each allocated section of
// a relocatable file gets an address of its own, so that one number names any
// place in either kind. No code or data has address 0.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_OBJECT_CODEOBJECT_H
#define WAVEFIT_OBJECT_CODEOBJECT_H

#include "wavefit/Target/TargetId.h"
#include "llvm/Object/ELFTypes.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <vector>

namespace wavefit {

using ElfHeader = llvm::object::ELF64LE::Ehdr;
using ElfSegment = llvm::object::ELF64LE::Phdr;
using ElfSection = llvm::object::ELF64LE::Shdr;
using ElfSymbol = llvm::object::ELF64LE::Sym;
using ElfRelocation = llvm::object::ELF64LE::Rela;

class SymbolTable {
public:
  llvm::ArrayRef<ElfSymbol> Symbols;

  llvm::StringRef name(const ElfSymbol &Symbol) const;

  /// The index of the section that defines \p Symbol, or 0 if none does.
  unsigned sectionIndex(const ElfSymbol &Symbol) const;

private:
  friend class CodeObject;
  llvm::StringRef Strings;
  llvm::ArrayRef<llvm::support::ulittle32_t> ExtendedIndices;
  unsigned NumSections = 0;
};

/// Refers to the bytes that it was made from, and copies none.
class CodeObject {
public:
  /// Whether \p Bytes start as an ELF file for an AMD GPU.
  static bool isAmdgpuElf(llvm::StringRef Bytes);

  /// Checks the header and the tables of sections and segments, which makes
  /// every accessor safe. The buffer's identifier names the file in errors. An
  /// unknown processor or version is no error here.
  static llvm::Expected<CodeObject> create(llvm::MemoryBufferRef Buffer);

  /// Checks every symbol, relocation and section group as well.
  llvm::Error validate() const;

  /// Fails unless this is an HSA code object of a version and for a processor
  /// whose rules wavefit knows.
  llvm::Error checkSupported() const;

  llvm::StringRef name() const { return Buffer.getBufferIdentifier(); }
  llvm::StringRef bytes() const { return Buffer.getBuffer(); }
  const ElfHeader &header() const {
    return *reinterpret_cast<const ElfHeader *>(bytes().data());
  }
  bool isRelocatable() const { return header().e_type == llvm::ELF::ET_REL; }
  bool isHsa() const;
  /// The code object version, such as 5.
  unsigned version() const;
  const TargetId &target() const { return Target; }

  llvm::ArrayRef<ElfSegment> segments() const { return Segments; }
  llvm::ArrayRef<ElfSection> sections() const { return Sections; }
  unsigned indexOf(const ElfSection &Section) const {
    return &Section - Sections.data();
  }
  llvm::StringRef nameOf(const ElfSection &Section) const;
  /// Empty for a section that takes no room in the file.
  llvm::StringRef contents(const ElfSection &Section) const;
  /// Empty unless the section is of type SHT_RELA.
  llvm::ArrayRef<ElfRelocation> relocations(const ElfSection &Section) const;

  /// The full symbol table, or the dynamic one if the file is stripped.
  const SymbolTable &symbols() const {
    return Static.Symbols.empty() ? Dynamic : Static;
  }
  const SymbolTable &dynamicSymbols() const { return Dynamic; }

  /// 0 for a section that is not allocated.
  uint64_t addressOf(const ElfSection &Section) const;
  /// 0 for a symbol that no allocated section defines.
  uint64_t addressOf(const SymbolTable &Table, const ElfSymbol &Symbol) const;
  /// An address above every section.
  uint64_t endAddress() const { return EndAddress; }
  const ElfSection *sectionAt(uint64_t Address) const;
  /// The file's bytes from \p Address to the end of its section.
  llvm::StringRef bytesAt(uint64_t Address) const;

  /// The position in the file of something that an accessor returned.
  uint64_t offsetOf(const void *Pointer) const {
    return static_cast<const char *>(Pointer) - bytes().data();
  }

  /// Returns an error that names this file.
  llvm::Error error(const llvm::Twine &Message) const;

private:
  CodeObject() = default;
  llvm::Error readTables();
  llvm::Error readSymbolTable(const ElfSection &Section, SymbolTable &Table);
  llvm::Error assignAddresses();
  template <typename T> llvm::ArrayRef<T> entries(const ElfSection &) const;

  llvm::MemoryBufferRef Buffer;
  TargetId Target;
  llvm::ArrayRef<ElfSegment> Segments;
  llvm::ArrayRef<ElfSection> Sections;
  llvm::StringRef SectionNames;
  SymbolTable Static;
  SymbolTable Dynamic;
  std::vector<uint64_t> Addresses; ///< By section index.
  std::vector<unsigned> ByAddress; ///< The sections that are not empty.
  uint64_t EndAddress = 0;
};

/// The bytes that a relocation writes, or nothing for a type that AMDGPU lacks.
std::optional<unsigned> relocationWidth(unsigned Type);

} // namespace wavefit

#endif // WAVEFIT_OBJECT_CODEOBJECT_H
