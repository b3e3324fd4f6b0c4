//===- Occupancy.cpp - How many waves a SIMD holds ------------------------===//

#include "wavefit/Target/Occupancy.h"
#include "wavefit/Target/Registers.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace wavefit;

static unsigned wavesForSgprs(const Processor &Proc, uint64_t Sgprs) {
  if (!Proc.allocatesSgprs() || !Sgprs)
    return Proc.MaxWavesPerSimd;
  return std::min<unsigned>(Proc.MaxWavesPerSimd,
                            Proc.sgprFile() /
                                alignTo(Sgprs, Proc.sgprAllocGranule()));
}

static unsigned wavesPerWorkgroup(const Footprint &Use) {
  return divideCeil(std::max(Use.WorkgroupSize, 1u), Use.WaveSize);
}

/// The waves on the fullest SIMD when \p Groups workgroups are resident.
static unsigned wavesOfGroups(const Processor &Proc, const Footprint &Use,
                              uint64_t Groups) {
  return std::min<uint64_t>(Proc.MaxWavesPerSimd,
                            divideCeil(Groups * wavesPerWorkgroup(Use),
                                       Proc.simdsPerWorkgroup(Use.InWgpMode)));
}

static unsigned wavesForSlots(const Processor &Proc, const Footprint &Use) {
  unsigned Waves = wavesPerWorkgroup(Use);
  unsigned Groups =
      Proc.MaxWavesPerSimd * Proc.simdsPerWorkgroup(Use.InWgpMode) / Waves;
  // A workgroup of one wave needs no barrier.
  if (Waves > 1)
    Groups = std::min(Groups, Proc.barriers(Use.InWgpMode));
  return wavesOfGroups(Proc, Use, Groups);
}

static unsigned wavesForLds(const Processor &Proc, const Footprint &Use) {
  if (!Use.LdsBytes)
    return Proc.MaxWavesPerSimd;
  if (Use.LdsBytes > Proc.MaxLdsBytes)
    return 0;
  return wavesOfGroups(Proc, Use,
                       Proc.ldsPoolBytes(Use.InWgpMode) /
                           alignTo(Use.LdsBytes, Proc.LdsGranule));
}

SmallVector<StringRef, 4> Occupancy::limitNames() const {
  SmallVector<StringRef, 4> Names;
  for (auto [Bit, Name] : {std::pair<Limit, StringRef>(Vgprs, "vgprs"),
                           {Sgprs, "sgprs"},
                           {Lds, "lds"},
                           {WorkgroupSize, "workgroup_size"}})
    if (isLimitedBy(Bit))
      Names.push_back(Name);
  return Names;
}

Occupancy wavefit::computeOccupancy(const Processor &Proc,
                                    const Footprint &Use) {
  unsigned ByVgprs = wavesForVgprs(Proc, Use.WaveSize, Use.Vgprs);
  unsigned BySgprs = wavesForSgprs(Proc, Use.Sgprs);
  unsigned ByLds = wavesForLds(Proc, Use);
  unsigned BySlots = wavesForSlots(Proc, Use);
  unsigned Waves = std::min({ByVgprs, BySgprs, ByLds, BySlots});

  Occupancy Result;
  Result.WavesPerSimd = Waves;
  Result.MaxWavesPerSimd = Proc.MaxWavesPerSimd;
  Result.CanLaunch =
      Waves && Use.WorkgroupSize <= MaxWorkgroupSize &&
      Waves >= wavesPerSimdOfWorkgroup(Proc, Use.WaveSize, Use.WorkgroupSize,
                                       Use.InWgpMode);
  if (Waves < Proc.MaxWavesPerSimd)
    Result.LimitedBy = (ByVgprs == Waves ? Occupancy::Vgprs : 0) |
                       (BySgprs == Waves ? Occupancy::Sgprs : 0) |
                       (ByLds == Waves ? Occupancy::Lds : 0) |
                       (BySlots == Waves ? Occupancy::WorkgroupSize : 0);
  return Result;
}

/// The size nearest to that of \p Use whose workgroups fill \p Waves slots.
static unsigned nearestFillingSize(const Processor &Proc, Footprint Use,
                                   unsigned Waves) {
  int Start = wavesPerWorkgroup(Use) * Use.WaveSize;
  // One wave to a workgroup always fills them, which ends the search.
  for (int Distance = Use.WaveSize;; Distance += Use.WaveSize)
    for (int Size : {Start - Distance, Start + Distance}) {
      Use.WorkgroupSize = Size;
      if (Size > 0 && Use.WorkgroupSize <= MaxWorkgroupSize &&
          wavesForSlots(Proc, Use) >= Waves)
        return Size;
    }
}

std::optional<Footprint> wavefit::nextStep(const Processor &Proc,
                                           const Footprint &Use) {
  Occupancy Now = computeOccupancy(Proc, Use);
  if (!Now.LimitedBy)
    return std::nullopt;
  unsigned Waves = Now.WavesPerSimd + 1;
  Footprint Next = Use;
  Next.WorkgroupSize = std::min(Use.WorkgroupSize, MaxWorkgroupSize);
  if (Now.isLimitedBy(Occupancy::Vgprs))
    Next.Vgprs = maxVgprsForWaves(Proc, Use.WaveSize, Waves);
  if (Now.isLimitedBy(Occupancy::Sgprs))
    Next.Sgprs = alignDown(Proc.sgprFile() / Waves, Proc.sgprAllocGranule());
  if (wavesForSlots(Proc, Next) < Waves)
    Next.WorkgroupSize = nearestFillingSize(Proc, Next, Waves);
  if (wavesForLds(Proc, Next) < Waves) {
    unsigned Groups = (Waves - 1) * Proc.simdsPerWorkgroup(Use.InWgpMode) /
                          wavesPerWorkgroup(Next) +
                      1;
    Next.LdsBytes = std::min<uint32_t>(
        Proc.MaxLdsBytes,
        alignDown(Proc.ldsPoolBytes(Use.InWgpMode) / Groups, Proc.LdsGranule));
  }
  return Next;
}

unsigned wavefit::bestWorkgroupSize(const Processor &Proc, Footprint Use) {
  unsigned Best = MaxWorkgroupSize, BestWaves = 0;
  for (Use.WorkgroupSize = MaxWorkgroupSize; Use.WorkgroupSize >= Use.WaveSize;
       Use.WorkgroupSize /= 2) {
    Occupancy Result = computeOccupancy(Proc, Use);
    if (!Result.CanLaunch || Result.WavesPerSimd <= BestWaves)
      continue;
    Best = Use.WorkgroupSize;
    BestWaves = Result.WavesPerSimd;
    if (!Result.isLimitedBy(Occupancy::WorkgroupSize))
      break;
  }
  return Best;
}
