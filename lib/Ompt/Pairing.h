//===- Pairing.h - From begins and ends to regions --------------*- C++ -*-===//
//
// An end closes the innermost open begin of its thread that has its kind and
// its key, such as the parallel_data of a parallel region. A begin that can no
// longer end, and an end that has no begin, become instants.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_OMPT_PAIRING_H
#define WAVEFIT_LIB_OMPT_PAIRING_H

#include "Log.h"
#include <map>
#include <vector>

namespace wavefit::ompt {

struct Region {
  const Event &Begin; ///< With the arguments and the start time.
  uint64_t EndNs;
  int32_t Tid;
  uint64_t Id;       ///< Counts from 1, in the order of each thread's begins.
  uint64_t ParentId; ///< Of the enclosing region, or 0.
};

class Pairer {
public:
  explicit Pairer(std::function<void(const Region &)> Emit)
      : Emit(std::move(Emit)) {}

  void add(int32_t Tid, const Event &E);

  /// Emits what is still open.
  void finish();

private:
  struct OpenRegion {
    Event Begin;
    uint64_t Id, ParentId;
  };
  struct Thread {
    std::vector<OpenRegion> Stack;
    uint64_t LastNs = 0;
  };

  bool close(int32_t Tid, Thread &T, const Event &End);
  void orphanAbove(int32_t Tid, Thread &T, size_t Depth);

  std::function<void(const Region &)> Emit;
  std::map<int32_t, Thread> Threads;
  uint64_t NextId = 1;
};

} // namespace wavefit::ompt

#endif // WAVEFIT_LIB_OMPT_PAIRING_H
