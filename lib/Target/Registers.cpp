//===- Registers.cpp - Register counts and how they combine ---------------===//

#include "wavefit/Target/Registers.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace wavefit;

unsigned wavefit::totalVgprs(const Processor &Proc, unsigned Vgprs,
                             unsigned Agprs) {
  if (Proc.hasUnifiedFile() && Agprs)
    return alignTo(Vgprs, 4) + Agprs;
  return std::max(Vgprs, Agprs);
}

unsigned wavefit::accumOffset(unsigned Vgprs) {
  return alignTo(std::max(Vgprs, 1u), 4);
}

// The reserved pairs are stacked in the order VCC, XNACK mask, flat scratch,
// so a later one takes the room of those before it as well.
unsigned wavefit::extraSgprs(const TargetId &Target, const Registers &Regs) {
  const Processor &Proc = *Target.Proc;
  unsigned ForVcc = Regs.UsesVcc ? 2 : 0;
  if (!Proc.allocatesSgprs())
    return ForVcc;
  if (Proc.Major < 8)
    return Regs.UsesFlatScratch ? 4 : ForVcc;
  if (Regs.UsesFlatScratch || Proc.has(Family::ArchitectedFlatScratch))
    return 6;
  return Regs.UsesXnackMask || Target.mayUseXnack() ? 4 : ForVcc;
}

unsigned wavefit::totalSgprs(const TargetId &Target, const Registers &Regs) {
  unsigned Total = Regs.Sgprs + extraSgprs(Target, Regs);
  if (Target.Proc->has(Family::SgprInitBug))
    return std::max(Total, FixedSgprCount);
  return Total;
}

unsigned wavefit::wavesForVgprs(const Processor &Proc, unsigned WaveSize,
                                unsigned TotalVgprs) {
  uint64_t Allocated = alignTo(uint64_t(std::max(TotalVgprs, 1u)),
                               Proc.vgprAllocGranule(WaveSize));
  return std::min<unsigned>(Proc.MaxWavesPerSimd,
                            Proc.vgprFile(WaveSize) / Allocated);
}

unsigned wavefit::maxVgprsForWaves(const Processor &Proc, unsigned WaveSize,
                                   unsigned Waves) {
  unsigned Addressable = Proc.MaxVgprs * (Proc.hasUnifiedFile() ? 2 : 1);
  unsigned Share = Proc.vgprFile(WaveSize) / std::max(Waves, 1u);
  return std::min<unsigned>(Addressable,
                            alignDown(Share, Proc.vgprAllocGranule(WaveSize)));
}

unsigned wavefit::wavesPerSimdOfWorkgroup(const Processor &Proc,
                                          unsigned WaveSize,
                                          unsigned WorkgroupSize,
                                          bool InWgpMode) {
  return divideCeil(divideCeil(WorkgroupSize, WaveSize),
                    Proc.simdsPerWorkgroup(InWgpMode));
}

unsigned wavefit::largestWorkgroup(const Processor &Proc, unsigned WaveSize,
                                   unsigned TotalVgprs, bool InWgpMode) {
  return std::min(MaxWorkgroupSize, wavesForVgprs(Proc, WaveSize, TotalVgprs) *
                                        Proc.simdsPerWorkgroup(InWgpMode) *
                                        WaveSize);
}
