//===- Registers.h - Register counts and how they combine -------*- C++ -*-===//
//
// VGPRs, AGPRs, numbered SGPRs and the reserved SGPRs travel over the call
// graph apart and are combined once, at the kernel: callees with 200 + 0 and
// 8 + 100 vector registers need 300, though neither total exceeds 200.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_TARGET_REGISTERS_H
#define WAVEFIT_TARGET_REGISTERS_H

#include "wavefit/Target/TargetId.h"
#include <algorithm>

namespace wavefit {

/// A count is the highest index in use, plus one.
struct Registers {
  uint16_t Vgprs = 0;
  uint16_t Agprs = 0;
  uint16_t Sgprs = 0; ///< Numbered ones, without the reserved extras.
  bool UsesVcc = false;
  bool UsesFlatScratch = false;
  bool UsesXnackMask = false;

  void include(const Registers &Other) {
    Vgprs = std::max(Vgprs, Other.Vgprs);
    Agprs = std::max(Agprs, Other.Agprs);
    Sgprs = std::max(Sgprs, Other.Sgprs);
    UsesVcc |= Other.UsesVcc;
    UsesFlatScratch |= Other.UsesFlatScratch;
    UsesXnackMask |= Other.UsesXnackMask;
  }
};

/// The value of the metadata's .vgpr_count.
unsigned totalVgprs(const Processor &Proc, unsigned Vgprs, unsigned Agprs);

/// Where the AGPRs start in a unified file.
unsigned accumOffset(unsigned Vgprs);

/// The SGPRs that the hardware takes from the top of a wave's allocation.
unsigned extraSgprs(const TargetId &Target, const Registers &Regs);

/// The value of the metadata's .sgpr_count.
unsigned totalSgprs(const TargetId &Target, const Registers &Regs);

/// The waves of \p TotalVgprs registers that one SIMD's register file holds.
unsigned wavesForVgprs(const Processor &Proc, unsigned WaveSize,
                       unsigned TotalVgprs);

/// The most vector registers with which \p Waves waves fit on one SIMD.
unsigned maxVgprsForWaves(const Processor &Proc, unsigned WaveSize,
                          unsigned Waves);

/// The waves that one workgroup puts on its fullest SIMD. It launches only if
/// that many fit there at once.
unsigned wavesPerSimdOfWorkgroup(const Processor &Proc, unsigned WaveSize,
                                 unsigned WorkgroupSize, bool InWgpMode);

/// The largest workgroup that launches with \p TotalVgprs registers.
unsigned largestWorkgroup(const Processor &Proc, unsigned WaveSize,
                          unsigned TotalVgprs, bool InWgpMode);

} // namespace wavefit

#endif // WAVEFIT_TARGET_REGISTERS_H
