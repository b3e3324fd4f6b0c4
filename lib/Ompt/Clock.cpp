//===- Clock.cpp - Cheap timestamps ---------------------------------------===//

#include "Clock.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

using namespace wavefit::ompt;

/// Linux picks the counter only if it is steady and equal on all processors.
static bool kernelUsesCounter() {
  FILE *File = std::fopen(
      "/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
  if (!File)
    return false;
  char Name[8] = "";
  bool IsCounter =
      std::fgets(Name, sizeof(Name), File) && !std::strcmp(Name, "tsc\n");
  std::fclose(File);
  return IsCounter;
}

uint64_t Clock::bootTime() {
  timespec Now;
  clock_gettime(CLOCK_BOOTTIME, &Now);
  return uint64_t(Now.tv_sec) * 1000000000 + Now.tv_nsec;
}

/// Keeps the tightest of several tries, since a thread can lose the processor
/// between the two reads.
Clock::Reading Clock::readBoth() const {
  Reading Best;
  uint64_t BestGap = UINT64_MAX;
  for (unsigned Try = 0; Try != 8; ++Try) {
    uint64_t Before = ticks(), Ns = bootTime(), Gap = ticks() - Before;
    if (Gap < BestGap) {
      BestGap = Gap;
      Best = {Before + Gap / 2, Ns};
    }
  }
  return Best;
}

void Clock::start() {
  const char *Choice = std::getenv("WAVEFIT_OMPT_CLOCK");
  UsesCounter =
      !(Choice && !std::strcmp(Choice, "boottime")) && kernelUsesCounter();
  First = readBoth();
}

void Clock::stop() { Last = readBoth(); }

uint64_t Clock::toNanoseconds(uint64_t Ticks) const {
  if (!UsesCounter)
    return Ticks;
  if (Ticks <= First.Ticks || Last.Ticks <= First.Ticks)
    return First.Ns;
  long double Share = static_cast<long double>(Ticks - First.Ticks) /
                      (Last.Ticks - First.Ticks);
  return First.Ns + uint64_t(std::min(Share, 1.0L) * (Last.Ns - First.Ns));
}
