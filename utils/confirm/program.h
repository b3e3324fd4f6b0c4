// The program that confirm-on-gpu.sh runs. The kernel is compiled without its
// callees, so only the link can give it their registers, stack and LDS.

#ifndef WAVEFIT_UTILS_CONFIRM_PROGRAM_H
#define WAVEFIT_UTILS_CONFIRM_PROGRAM_H

#ifdef __HIP__
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))
#else
#define DEVICE
#endif

constexpr unsigned GroupSize = 256;

/// Needs about a hundred VGPRs and half a kilobyte of stack.
DEVICE unsigned scramble(unsigned Value, unsigned Rounds);

/// Returns the value of the work-item at the other end of the workgroup.
DEVICE unsigned mirror(unsigned Value);

#endif // WAVEFIT_UTILS_CONFIRM_PROGRAM_H
