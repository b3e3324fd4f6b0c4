//===- SourceLines.h - File and line of a function --------------*- C++ -*-===//

#ifndef WAVEFIT_LIB_REPORT_SOURCELINES_H
#define WAVEFIT_LIB_REPORT_SOURCELINES_H

#include "llvm/ADT/StringRef.h"
#include <memory>

namespace llvm {
class DWARFContext;
namespace object {
class ObjectFile;
} // namespace object
} // namespace llvm

namespace wavefit {

class CodeObject;

class SourceLines {
public:
  explicit SourceLines(const CodeObject &Obj);
  ~SourceLines();

  /// "file.hip:12", or nothing if no sound line table covers \p Address.
  std::string locate(uint64_t Address) const;

private:
  const CodeObject &Obj;
  std::unique_ptr<llvm::object::ObjectFile> File;
  std::unique_ptr<llvm::DWARFContext> Dwarf;
};

} // namespace wavefit

#endif // WAVEFIT_LIB_REPORT_SOURCELINES_H
