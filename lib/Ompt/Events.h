//===- Events.h - The OpenMP events and their arguments ---------*- C++ -*-===//
//
// One table says, for each callback, how its events pair up and how each of its
// arguments is named and printed. A callback logs its arguments as bare words,
// in the table's order.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_OMPT_EVENTS_H
#define WAVEFIT_LIB_OMPT_EVENTS_H

#include <cstdint>
#include <string>
#include <string_view>

namespace wavefit::ompt {

enum class EventKind : uint8_t {
  Parallel,
  ImplicitTask,
  Work,
  Masked,
  SyncRegion,
  SyncRegionWait,
  Reduction,
  Target,
  TargetDataOp,
  TargetSubmit,
  ThreadBegin,
  TaskCreate,
  TaskSchedule,
  Dependences,
  TaskDependence,
  MutexAcquire,
  MutexAcquired,
  MutexReleased,
  LockInit,
  LockDestroy,
  NestLock,
  Dispatch,
  Flush,
  Cancel,
  Error,
  DeviceInitialize,
  DeviceFinalize,
  DeviceLoad,
};
inline constexpr unsigned NumEventKinds = unsigned(EventKind::DeviceLoad) + 1;

/// The values are those of ompt_scope_endpoint_t.
enum class Phase : uint8_t { Begin = 1, End = 2, Instant = 3 };

enum class Format : uint8_t {
  Signed,
  Unsigned,
  Address,
  Enumerator,
  Flags,
  /// These two take no word. Each is the next of the event's attachments.
  Text,
  DependenceList,
};

struct NamedValue {
  uint32_t Value;
  const char *Name;
};

struct Parameter {
  const char *Name;
  const char *Type;
  Format Style;
  const NamedValue *Names = nullptr; ///< Ends with a null name.

  bool isAttachment() const {
    return Style == Format::Text || Style == Format::DependenceList;
  }
};

inline constexpr unsigned MaxParameters = 10;

struct EventInfo {
  const char *Name;
  /// The parameter that a begin and its end share, or -1.
  int KeyParameter;
  Parameter Parameters[MaxParameters + 1]; ///< Ends with a null name.
};

const EventInfo &describe(EventKind Kind);

/// Appends the text of an argument to \p Out.
void formatWord(const Parameter &Param, uint64_t Word, std::string &Out);
void formatAttachment(const Parameter &Param, std::string_view Bytes,
                      std::string &Out);

} // namespace wavefit::ompt

#endif // WAVEFIT_LIB_OMPT_EVENTS_H
