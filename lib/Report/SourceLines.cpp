//===- SourceLines.cpp - File and line of a function ----------------------===//

#include "SourceLines.h"
#include "wavefit/Object/CodeObject.h"
#include "wavefit/Support/Diagnostics.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace wavefit;

SourceLines::SourceLines(const CodeObject &Obj) : Obj(Obj) {
  bool HasLines = any_of(Obj.sections(), [&](const ElfSection &Section) {
    return Obj.nameOf(Section) == ".debug_line";
  });
  // LLVM's reader gives up the process on a bad symbol or relocation.
  if (!HasLines || errorToBool(Obj.validate()) ||
      errorToBool(
          object::ObjectFile::createELFObjectFile({Obj.bytes(), Obj.name()})
              .moveInto(File)))
    return;
  auto Ignore = [](Error E) { consumeError(std::move(E)); };
  Dwarf = DWARFContext::create(*File,
                               DWARFContext::ProcessDebugRelocations::Process,
                               nullptr, "", Ignore, Ignore);
}

SourceLines::~SourceLines() = default;

std::string SourceLines::locate(uint64_t Address) const {
  const ElfSection *Section = Obj.sectionAt(Address);
  if (!Dwarf || !Section)
    return "";
  object::SectionedAddress Place{Address};
  if (Obj.isRelocatable())
    Place = {Address - Obj.addressOf(*Section), Obj.indexOf(*Section)};
  // In an object every function may start at 0 in a section of its own, so the
  // units' address ranges do not tell which one to ask.
  for (const std::unique_ptr<DWARFUnit> &Unit : Dwarf->compile_units()) {
    const DWARFDebugLine::LineTable *Lines =
        Dwarf->getLineTableForUnit(Unit.get());
    if (!Lines)
      continue;
    uint32_t Index = Lines->lookupAddress(Place);
    if (Index == Lines->UnknownRowIndex)
      continue;
    // Of the rows for one address, the first is the function's own line.
    while (Index && !Lines->Rows[Index - 1].EndSequence &&
           Lines->Rows[Index - 1].Address == Lines->Rows[Index].Address)
      --Index;
    const DWARFDebugLine::Row &Row = Lines->Rows[Index];
    std::string Name;
    if (Row.Line &&
        Lines->getFileNameByIndex(
            Row.File, "",
            DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath, Name))
      return escapeControls(Name) + ":" + std::to_string(Row.Line);
  }
  return "";
}
