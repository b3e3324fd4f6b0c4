//===- BitcodeSummary.h - A unit's symbols and edges ------------*- C++ -*-===//
//
// Enough to plan the compilation of a link's bitcode with no body in memory.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_LINK_BITCODESUMMARY_H
#define WAVEFIT_LIB_LINK_BITCODESUMMARY_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <string>
#include <vector>

namespace wavefit {

struct SummarySymbol {
  enum Flag : uint32_t {
    Local = 1 << 0,
    Defined = 1 << 1,
    /// Undefined, and no reason to take a member from an archive.
    WeakReference = 1 << 2,
    Code = 1 << 3,
    Kernel = 1 << 4,
    ConstantTable = 1 << 5,
    AddressTaken = 1 << 6,
    /// A definition that may be left out if nothing uses it.
    Discardable = 1 << 7,
    /// Named by machine code or assembly, where its users cannot be seen.
    Pinned = 1 << 8,
  };

  std::string Name;
  uint32_t Flags = 0;
  uint32_t TypeId = 0; ///< 0 if it matches every call.
  uint32_t MaxWorkgroupSize = 0;
  uint32_t MinWavesPerSimd = 0;
  uint32_t Agprs = 0;
  /// Indices of the symbols that code calls or that data holds.
  llvm::SmallVector<uint32_t, 2> Edges;
  /// Those that code uses otherwise.
  llvm::SmallVector<uint32_t, 2> References;
  /// Calls through tables: the table's index, then the call's type id.
  llvm::SmallVector<std::pair<uint32_t, uint32_t>, 0> Tables;
  /// The type ids of other indirect calls; 0 stands for any.
  llvm::SmallVector<uint32_t, 0> IndirectCalls;

  bool has(Flag F) const { return Flags & F; }
};

struct UnitSummary {
  std::string Target;             ///< Empty if the unit states none.
  uint32_t CodeObjectVersion = 0; ///< 0 if the unit states none.
  std::vector<SummarySymbol> Symbols;
};

llvm::Expected<UnitSummary> summarizeIr(llvm::MemoryBufferRef Buffer);
llvm::Expected<UnitSummary> summarizeObject(llvm::MemoryBufferRef Buffer);

/// The encoding is private to one build of wavefit, as the cache's keys are.
std::string encodeSummary(UnitSummary Summary);
UnitSummary decodeSummary(llvm::StringRef Bytes);

} // namespace wavefit

#endif // WAVEFIT_LIB_LINK_BITCODESUMMARY_H
