//===- Log.h - Per-thread event buffers and their spill file ----*- C++ -*-===//
//
// A callback only appends words to its own thread's buffer: no lock, no call,
// no pairing. A full buffer goes to a nameless file, so memory stays at one
// buffer per live thread however long the program runs.
//
// An event is a header word, its argument words, and its attachments, each a
// length word followed by the bytes.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_OMPT_LOG_H
#define WAVEFIT_LIB_OMPT_LOG_H

#include "Clock.h"
#include "Events.h"
#include <atomic>
#include <functional>
#include <initializer_list>

namespace wavefit::ompt {

/// An event as it is read back.
struct Event {
  EventKind Kind;
  Phase Part;
  uint64_t TimeNs;
  /// By parameter. An attachment has its bytes, and any other its word.
  uint64_t Words[MaxParameters];
  std::string_view Attachments[MaxParameters];
};

struct ThreadLog {
  static constexpr uint32_t CapacityWords = 1 << 15;

  /// Words in use. Only the owner stores it; closing the log may read it from
  /// another thread while the owner still runs.
  std::atomic<uint32_t> Used{0};
  int32_t Tid = 0;
  uint64_t NextId = 0, IdLimit = 0;
  ThreadLog *Previous = nullptr, *Next = nullptr;
  uint64_t Words[CapacityWords];
};

/// Longer attachments are cut here.
inline constexpr size_t MaxAttachmentBytes = 16384;

extern Clock EventClock;
extern __thread ThreadLog *CurrentLog
    __attribute__((tls_model("initial-exec")));

/// Starts the clock and creates the spill file in \p Folder. Returns errno.
int openLog(const std::string &Folder);

/// Makes this process drop its events. For the child of a fork.
void abandonLog();

/// Saves and frees the calling thread's buffer.
void retireThreadLog();

/// Stops recording and hands over all events, each thread's in order, until
/// \p Visit returns false. Returns errno if the spill file failed.
int closeLog(const std::function<bool(int32_t Tid, const Event &)> &Visit);

/// Returns the calling thread's buffer, emptied; null if memory ran out.
ThreadLog *renewThreadLog();

/// Returns a number that no other call returns, and never 0.
uint64_t takeIdSlowly();
inline uint64_t takeId() {
  ThreadLog *Log = CurrentLog;
  return Log && Log->NextId != Log->IdLimit ? Log->NextId++ : takeIdSlowly();
}

/// The low 56 bits of the ticks last for half a year at 4 GHz.
inline uint64_t makeHeader(EventKind Kind, Phase Part) {
  return EventClock.ticks() << 8 | unsigned(Kind) << 2 | (unsigned(Part) & 3);
}

template <typename Filler> inline void append(uint32_t NumWords, Filler Fill) {
  ThreadLog *Log = CurrentLog;
  uint32_t Used = Log ? Log->Used.load(std::memory_order_relaxed)
                      : ThreadLog::CapacityWords;
  if (__builtin_expect(Used + NumWords > ThreadLog::CapacityWords, false)) {
    if (!(Log = renewThreadLog()))
      return;
    Used = 0;
  }
  Fill(Log->Words + Used);
  Log->Used.store(Used + NumWords, std::memory_order_release);
}

template <typename... Types>
inline void logEvent(EventKind Kind, Phase Part, Types... Args) {
  append(1 + sizeof...(Args), [&](uint64_t *Out) {
    *Out = makeHeader(Kind, Part);
    ((*++Out = uint64_t(Args)), ...);
  });
}

void logInstantWithAttachments(
    EventKind Kind, std::initializer_list<uint64_t> Words,
    std::initializer_list<std::string_view> Attachments);

} // namespace wavefit::ompt

#endif // WAVEFIT_LIB_OMPT_LOG_H
