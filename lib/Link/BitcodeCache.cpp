//===- BitcodeCache.cpp - Results of compiling, kept in files -------------===//

#include "BitcodeCache.h"
#include "wavefit/Support/Diagnostics.h"
#include "wavefit/Support/Files.h"
#include "llvm-c/Core.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Caching.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace wavefit;

static constexpr unsigned CacheVersion = 1;
static constexpr unsigned ChecksumBytes = sizeof(uint64_t);

/// Smaller files are read into memory, not mapped, so writing them gains
/// nothing.
static constexpr unsigned SmallestMappedBytes = 16384;

std::string wavefit::digestOf(StringRef Bytes) {
  return toHex(BLAKE3::hash<20>(arrayRefFromStringRef(Bytes)),
               /*LowerCase=*/true);
}

/// Any change to wavefit can change the code, whatever its version says.
static Expected<std::string> identifyBuild() {
  Expected<std::unique_ptr<MemoryBuffer>> Program =
      readFile(sys::fs::getMainExecutable(
          nullptr, reinterpret_cast<void *>(&identifyBuild)));
  if (!Program)
    return Program.takeError();
  unsigned Major, Minor, Patch;
  LLVMGetVersion(&Major, &Minor, &Patch);
  return formatv("{0} {1}.{2}.{3} {4}\n", CacheVersion, Major, Minor, Patch,
                 digestOf((*Program)->getBuffer()));
}

static Error cacheError(StringRef Directory, const Twine &Cause) {
  return makeFileError(Directory, "cannot use it as a cache: " + Cause);
}

Expected<BitcodeCache> BitcodeCache::open(StringRef Directory,
                                          StringRef Policy) {
  BitcodeCache Cache;
  Cache.Directory = Directory.str();
  if (Error E = parseCachePruningPolicy(Policy).moveInto(Cache.Policy))
    return makeError("invalid cache policy: " + toString(std::move(E)));
  if (Directory.empty())
    return Cache;
  if (std::error_code EC = sys::fs::create_directories(Directory))
    return cacheError(Directory, EC.message());
  if (!sys::fs::is_directory(Directory))
    return cacheError(Directory, "it is not a directory");
  if (Error E = identifyBuild().moveInto(Cache.BuildId))
    return E;
  return Cache;
}

static std::error_code finishWriting(raw_fd_ostream &OS) {
  OS.flush();
  std::error_code EC = OS.error();
  OS.clear_error();
  return EC;
}

static Expected<CachedBytes> spill(std::unique_ptr<MemoryBuffer> Result) {
  if (Result->getBufferSize() >= SmallestMappedBytes) {
    SmallString<128> Model;
    sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Model);
    sys::path::append(Model, "wavefit-%%%%%%%%%%%%.o");
    Expected<sys::fs::TempFile> File = sys::fs::TempFile::create(Model);
    if (!File)
      return createFileError(Model, File.takeError());
    raw_fd_ostream OS(File->FD, /*shouldClose=*/false);
    OS << Result->getBuffer();
    std::error_code EC = finishWriting(OS);
    Error Failure = EC ? createFileError(File->TmpName, EC)
                       : readFile(File->TmpName).moveInto(Result);
    if (Error E = joinErrors(std::move(Failure), File->discard()))
      return E;
  }
  StringRef Bytes = Result->getBuffer();
  return CachedBytes{Bytes, std::move(Result)};
}

static bool isIntact(StringRef Entry) {
  return Entry.size() >= ChecksumBytes &&
         xxh3_64bits(Entry.drop_back(ChecksumBytes)) ==
             support::endian::read64le(Entry.end() - ChecksumBytes);
}

static Error store(const AddStreamFn &AddStream, StringRef Bytes) {
  Expected<std::unique_ptr<CachedFileStream>> Stream = AddStream(0, "");
  if (!Stream)
    return Stream.takeError();
  auto &OS = static_cast<raw_fd_ostream &>(*(*Stream)->OS);
  OS << Bytes;
  support::endian::write(OS, xxh3_64bits(Bytes), endianness::little);
  // A stream must be committed. If writing failed, the checksum will show it.
  std::error_code EC = finishWriting(OS);
  return joinErrors(errorCodeToError(EC), (*Stream)->commit());
}

Expected<CachedBytes> BitcodeCache::get(StringRef Recipe,
                                        Producer Produce) const {
  if (Directory.empty()) {
    Expected<std::unique_ptr<MemoryBuffer>> Result = Produce();
    return Result ? spill(std::move(*Result)) : Result.takeError();
  }

  std::unique_ptr<MemoryBuffer> Entry;
  FileCache Files = cantFail(
      localCache("wavefit", "wavefit", Directory,
                 [&](unsigned, const Twine &, std::unique_ptr<MemoryBuffer> B) {
                   Entry = std::move(B);
                 }));
  std::string Key = digestOf(BuildId + Recipe.str());
  AddStreamFn AddStream;
  Error Failure = Files(0, Key, "").moveInto(AddStream);
  if (!Failure && Entry && !isIntact(Entry->getBuffer())) {
    sys::fs::remove(Entry->getBufferIdentifier());
    Failure = Files(0, Key, "").moveInto(AddStream);
  }
  if (!Failure && AddStream) {
    Expected<std::unique_ptr<MemoryBuffer>> Result = Produce();
    if (!Result)
      return Result.takeError();
    if ((Failure = store(AddStream, (*Result)->getBuffer())) && Entry)
      sys::fs::remove(Entry->getBufferIdentifier());
  }
  if (Failure)
    return cacheError(Directory, toString(std::move(Failure)));
  if (!isIntact(Entry->getBuffer()))
    return cacheError(Directory, "the entry " + Key + " stays damaged");
  StringRef Bytes = Entry->getBuffer().drop_back(ChecksumBytes);
  return CachedBytes{Bytes, std::move(Entry)};
}

void BitcodeCache::prune() const {
  if (!Directory.empty())
    pruneCache(Directory, Policy);
}

Expected<std::string>
SharedResults::get(StringRef Recipe,
                   function_ref<Expected<std::string>()> Produce) {
  std::string Digest = digestOf(Recipe);
  std::unique_lock<std::mutex> Finding(Lock);
  Entry &Own = Entries[Digest];
  Finding.unlock();

  std::lock_guard<std::mutex> Producing(Own.Lock);
  if (Own.Result.Owner)
    return Own.Result.Bytes.str();
  Expected<CachedBytes> Result =
      Cache.get(Digest, [&]() -> Expected<std::unique_ptr<MemoryBuffer>> {
        Expected<std::string> Bytes = Produce();
        if (!Bytes)
          return Bytes.takeError();
        return MemoryBuffer::getMemBufferCopy(*Bytes);
      });
  if (!Result)
    return Result.takeError();
  if (!Cache.isOnDisk())
    Own.Result = *Result;
  return Result->Bytes.str();
}
