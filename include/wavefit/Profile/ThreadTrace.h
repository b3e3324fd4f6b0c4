//===- ThreadTrace.h - The waves of a decoded thread trace ------*- C++ -*-===//

#ifndef WAVEFIT_PROFILE_THREADTRACE_H
#define WAVEFIT_PROFILE_THREADTRACE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <map>
#include <vector>

namespace wavefit::prof {

/// A wave's launch or end.
struct WaveEvent {
  uint64_t Time;   ///< In shader clock cycles.
  uint32_t Kernel; ///< An index into ThreadTrace::Kernels.
  uint32_t Workgroup;
  uint16_t Cu;
  uint8_t Simd, Slot, Me, Pipe;
  bool IsStart;
};

/// Gives the registers of the waves that its pipe launches from then on.
struct DispatchEvent {
  uint64_t Time;
  uint8_t Me, Pipe;
  uint16_t Vgprs, Sgprs;
  uint32_t LdsBytes;
  uint32_t WorkgroupSize; ///< 0 if not given.
};

/// Both lists are in time order.
struct ShaderEngine {
  std::vector<WaveEvent> Waves;
  std::vector<DispatchEvent> Dispatches;
};

struct ThreadTrace {
  std::map<unsigned, ShaderEngine> Engines;
  /// The name of each kernel id that has events. Names can repeat.
  std::vector<std::string> Kernels;
  /// False for rocprofv2's format, of which only time, kernel and IsStart are
  /// known.
  bool HasSlots = true;
};

/// Reads the text of an occupancy.json. A trace without waves is an error.
llvm::Expected<ThreadTrace> parseThreadTrace(llvm::MemoryBufferRef Text);

/// The same for a file.
llvm::Expected<ThreadTrace> readThreadTrace(llvm::StringRef Path);

} // namespace wavefit::prof

#endif // WAVEFIT_PROFILE_THREADTRACE_H
