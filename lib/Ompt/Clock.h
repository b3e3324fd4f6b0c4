//===- Clock.h - Cheap timestamps -------------------------------*- C++ -*-===//
//
// Reading the clock is most of an event's cost. Where the kernel itself keeps
// time with the processor's counter, events hold bare counter values, and a
// line through two readings of both turns them into CLOCK_BOOTTIME afterwards.
//
//===----------------------------------------------------------------------===//

#ifndef WAVEFIT_LIB_OMPT_CLOCK_H
#define WAVEFIT_LIB_OMPT_CLOCK_H

#include <cstdint>

namespace wavefit::ompt {

class Clock {
public:
  void start();

  /// Takes the second reading. toNanoseconds is valid from here on.
  void stop();

  uint64_t ticks() const {
#ifdef __x86_64__
    if (UsesCounter)
      return __builtin_ia32_rdtsc();
#endif
    return bootTime();
  }

  uint64_t toNanoseconds(uint64_t Ticks) const;
  uint64_t startNs() const { return First.Ns; }
  uint64_t stopNs() const { return Last.Ns; }

private:
  struct Reading {
    uint64_t Ticks = 0;
    uint64_t Ns = 0;
  };

  static uint64_t bootTime();
  Reading readBoth() const;

  bool UsesCounter = false;
  Reading First, Last;
};

} // namespace wavefit::ompt

#endif // WAVEFIT_LIB_OMPT_CLOCK_H
