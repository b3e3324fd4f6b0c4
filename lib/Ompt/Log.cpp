//===- Log.cpp - Per-thread event buffers and their spill file ------------===//

#include "Log.h"
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <memory>
#include <mutex>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

using namespace wavefit;
using namespace wavefit::ompt;

Clock ompt::EventClock;
__thread ThreadLog *ompt::CurrentLog;

namespace {

/// Precedes each buffer in the spill file.
struct ChunkHeader {
  int32_t Tid;
  uint32_t NumWords;
};

/// Nothing here has a destructor, since threads outlive static objects.
struct SharedState {
  std::mutex Lock;
  ThreadLog *Threads = nullptr;
  int File = -1;
  dev_t Device = 0;
  ino_t Inode = 0;
  uint64_t FileBytes = 0;
  uint64_t StartTicks = 0;
  int Failure = 0;
  bool IsClosed = false;
  /// After a fork the lock may be held by a thread that no longer exists.
  bool IsAbandoned = false;
  std::atomic<uint64_t> NextId{1};
} State;

struct ErrnoKeeper {
  int Saved = errno;
  ~ErrnoKeeper() { errno = Saved; }
};

} // namespace

/// A program may close every descriptor and reuse our number for its own file.
static bool stillOwnsFile() {
  struct stat Status;
  return !fstat(State.File, &Status) && Status.st_dev == State.Device &&
         Status.st_ino == State.Inode &&
         uint64_t(Status.st_size) == State.FileBytes;
}

template <typename Call, typename Byte>
static int transferAll(Call Transfer, Byte *Data, size_t Bytes,
                       uint64_t Offset) {
  while (Bytes) {
    ssize_t Done = Transfer(State.File, Data, Bytes, Offset);
    if (Done < 0 && errno == EINTR)
      continue;
    if (Done <= 0)
      return Done ? errno : EIO;
    Data += Done, Bytes -= Done, Offset += Done;
  }
  return 0;
}

static int appendToFile(const void *Data, size_t Bytes) {
  // Writing past this limit would kill the program with SIGXFSZ.
  rlimit Limit;
  if (!getrlimit(RLIMIT_FSIZE, &Limit) &&
      State.FileBytes + Bytes > Limit.rlim_cur)
    return EFBIG;
  State.FileBytes += Bytes;
  return transferAll(pwrite, static_cast<const char *>(Data), Bytes,
                     State.FileBytes - Bytes);
}

/// The caller holds the lock.
static void spill(const ThreadLog &Log) {
  ChunkHeader Header = {Log.Tid, Log.Used.load(std::memory_order_acquire)};
  if (State.IsClosed || State.Failure || !Header.NumWords)
    return;
  // A write is a cancellation point, and the callback that got here is not.
  int CancelState;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &CancelState);
  State.Failure =
      stillOwnsFile() ? appendToFile(&Header, sizeof(Header)) : EBADF;
  if (!State.Failure)
    State.Failure = appendToFile(Log.Words, Header.NumWords * sizeof(uint64_t));
  pthread_setcancelstate(CancelState, &CancelState);
}

int ompt::openLog(const std::string &Folder) {
  std::string Path = Folder + "/.wavefit-events-XXXXXX";
  int Opened = mkostemp(Path.data(), O_CLOEXEC);
  if (Opened < 0)
    return errno;
  unlink(Path.c_str());
  // Stay clear of standard streams that the program was started without.
  State.File = fcntl(Opened, F_DUPFD_CLOEXEC, 3);
  struct stat Status;
  int Failure = State.File < 0 || fstat(State.File, &Status) ? errno : 0;
  close(Opened);
  if (Failure)
    return Failure;
  // A mapping keeps the inode's number from going to another file, even if the
  // descriptor is closed.
  (void)mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, State.File, 0);
  State.Device = Status.st_dev;
  State.Inode = Status.st_ino;
  EventClock.start();
  State.StartTicks = EventClock.ticks();
  return 0;
}

void ompt::abandonLog() { State.IsAbandoned = true; }

ThreadLog *ompt::renewThreadLog() {
  ErrnoKeeper Keep;
  ThreadLog *Log = CurrentLog;
  if (State.IsAbandoned)
    return Log;
  std::lock_guard<std::mutex> Guard(State.Lock);
  if (Log) {
    spill(*Log);
    Log->Used.store(0, std::memory_order_relaxed);
    return Log;
  }
  if (!(Log = new (std::nothrow) ThreadLog)) {
    State.Failure = ENOMEM;
    return nullptr;
  }
  Log->Tid = syscall(SYS_gettid);
  if ((Log->Next = State.Threads))
    Log->Next->Previous = Log;
  return CurrentLog = State.Threads = Log;
}

void ompt::retireThreadLog() {
  ErrnoKeeper Keep;
  if (!CurrentLog || State.IsAbandoned)
    return;
  std::unique_ptr<ThreadLog> Log(CurrentLog);
  CurrentLog = nullptr;
  std::lock_guard<std::mutex> Guard(State.Lock);
  spill(*Log);
  (Log->Previous ? Log->Previous->Next : State.Threads) = Log->Next;
  if (Log->Next)
    Log->Next->Previous = Log->Previous;
}

uint64_t ompt::takeIdSlowly() {
  constexpr uint64_t Batch = 1000;
  uint64_t Id = State.NextId.fetch_add(Batch, std::memory_order_relaxed);
  if (ThreadLog *Log = CurrentLog ? CurrentLog : renewThreadLog()) {
    Log->NextId = Id + 1;
    Log->IdLimit = Id + Batch;
  }
  return Id;
}

static uint32_t wordsFor(size_t Bytes) { return (Bytes + 7) / 8; }

void ompt::logInstantWithAttachments(
    EventKind Kind, std::initializer_list<uint64_t> Words,
    std::initializer_list<std::string_view> Attachments) {
  uint32_t NumWords = 1 + Words.size();
  for (std::string_view Bytes : Attachments)
    NumWords += 1 + wordsFor(std::min(Bytes.size(), MaxAttachmentBytes));
  append(NumWords, [&](uint64_t *Out) {
    std::fill_n(Out, NumWords, 0);
    *Out++ = makeHeader(Kind, Phase::Instant);
    Out = std::copy(Words.begin(), Words.end(), Out);
    for (std::string_view Bytes : Attachments) {
      *Out = Bytes.copy(reinterpret_cast<char *>(Out + 1), MaxAttachmentBytes);
      Out += 1 + wordsFor(*Out);
    }
  });
}

/// Reads the event at \p In and returns the start of the next.
static const uint64_t *decode(const uint64_t *In, Event &E) {
  uint64_t Header = *In++;
  E.Kind = EventKind((Header & 0xff) >> 2);
  E.Part = Phase(Header & 3);
  int64_t SinceStart =
      int64_t((Header & ~uint64_t(0xff)) - (State.StartTicks << 8)) / 256;
  E.TimeNs = EventClock.toNanoseconds(State.StartTicks + SinceStart);
  const Parameter *Params = describe(E.Kind).Parameters;
  for (unsigned I = 0; Params[I].Name; ++I)
    if (!Params[I].isAttachment())
      E.Words[I] = *In++;
  for (unsigned I = 0; Params[I].Name; ++I)
    if (Params[I].isAttachment()) {
      E.Attachments[I] = {reinterpret_cast<const char *>(In + 1), size_t(*In)};
      In += 1 + wordsFor(*In);
    }
  return In;
}

int ompt::closeLog(const std::function<bool(int32_t, const Event &)> &Visit) {
  {
    std::lock_guard<std::mutex> Guard(State.Lock);
    for (ThreadLog *Log = State.Threads; Log; Log = Log->Next)
      spill(*Log);
    State.IsClosed = true;
    EventClock.stop();
    if (State.Failure)
      return State.Failure;
  }
  if (!stillOwnsFile())
    return EBADF;

  std::vector<uint64_t> Words(ThreadLog::CapacityWords);
  Event E = {};
  for (uint64_t At = 0; At != State.FileBytes;) {
    ChunkHeader Header;
    if (int Failure = transferAll(pread, reinterpret_cast<char *>(&Header),
                                  sizeof(Header), At))
      return Failure;
    size_t Bytes = Header.NumWords * sizeof(uint64_t);
    if (int Failure = transferAll(pread, reinterpret_cast<char *>(Words.data()),
                                  Bytes, At + sizeof(Header)))
      return Failure;
    At += sizeof(Header) + Bytes;
    for (const uint64_t *In = Words.data(), *End = In + Header.NumWords;
         In != End;) {
      In = decode(In, E);
      if (!Visit(Header.Tid, E))
        return 0;
    }
  }
  close(State.File);
  return 0;
}
