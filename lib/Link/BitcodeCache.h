//===- BitcodeCache.h - Results of compiling, kept in files -----*- C++ -*-===//
//
// Entries live in LLVM's cache directory format, and end in a checksum, so that
// one that was damaged on disk is made again.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_LINK_BITCODECACHE_H
#define WAVEFIT_LIB_LINK_BITCODECACHE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <mutex>

namespace wavefit {

struct CachedBytes {
  llvm::StringRef Bytes;
  std::shared_ptr<void> Owner;
};

/// Any thread may call get.
class BitcodeCache {
public:
  using Producer =
      llvm::function_ref<llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>()>;

  /// With no \p Directory, each result goes to a temporary file.
  static llvm::Expected<BitcodeCache> open(llvm::StringRef Directory,
                                           llvm::StringRef Policy);

  /// Returns what \p Produce gave for \p Recipe, now or in an earlier link by
  /// the same build of wavefit. The recipe must cover all that it depends on.
  llvm::Expected<CachedBytes> get(llvm::StringRef Recipe,
                                  Producer Produce) const;

  void prune() const;

  bool isOnDisk() const { return !Directory.empty(); }

private:
  std::string Directory;
  llvm::CachePruningPolicy Policy;
  std::string BuildId;
};

/// Adds to a cache what the functions of one link need: a thread waits for what
/// another is producing, and results last even if the cache has no directory.
class SharedResults {
public:
  explicit SharedResults(const BitcodeCache &Cache) : Cache(Cache) {}

  llvm::Expected<std::string>
  get(llvm::StringRef Recipe,
      llvm::function_ref<llvm::Expected<std::string>()> Produce);

private:
  struct Entry {
    std::mutex Lock;
    CachedBytes Result;
  };

  const BitcodeCache &Cache;
  std::mutex Lock;
  llvm::StringMap<Entry> Entries;
};

/// A digest of \p Bytes, in hexadecimal.
std::string digestOf(llvm::StringRef Bytes);

} // namespace wavefit

#endif // WAVEFIT_LIB_LINK_BITCODECACHE_H
