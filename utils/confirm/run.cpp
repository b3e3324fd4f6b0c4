// The host side of confirm-on-gpu.sh.
//
// usage: run --target             prints the first GPU's target
//        run CODE_OBJECT GROUPS   runs the kernel and checks its results

#include "program.h"
#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime_api.h>
#include <vector>

static void require(hipError_t Status, const char *Step) {
  if (Status == hipSuccess)
    return;
  fprintf(stderr, "confirm-on-gpu: error: %s: %s\n", Step,
          hipGetErrorString(Status));
  exit(1);
}

static void printTarget() {
  int Count = 0;
  hipError_t Status = hipGetDeviceCount(&Count);
  require(Status == hipSuccess && !Count ? hipErrorNoDevice : Status,
          "the HIP runtime finds no AMD GPU, so nothing was confirmed");
  hipDeviceProp_t Properties;
  require(hipGetDeviceProperties(&Properties, 0), "cannot identify the GPU");
  puts(Properties.gcnArchName);
}

static std::vector<unsigned> launch(const char *Path, unsigned Groups,
                                    unsigned Rounds) {
  hipModule_t Module;
  hipFunction_t Kernel;
  require(hipModuleLoad(&Module, Path), "cannot load the code object");
  require(hipModuleGetFunction(&Kernel, Module, "confirm"),
          "cannot find the kernel");

  std::vector<unsigned> Results(size_t(Groups) * GroupSize);
  size_t Bytes = Results.size() * sizeof(unsigned);
  void *Output;
  require(hipMalloc(&Output, Bytes), "cannot allocate memory");
  require(hipMemset(Output, 0, Bytes), "cannot clear memory");
  void *Arguments[] = {&Output, &Rounds};
  require(hipModuleLaunchKernel(Kernel, Groups, 1, 1, GroupSize, 1, 1, 0,
                                nullptr, Arguments, nullptr),
          "cannot launch the kernel");
  require(hipDeviceSynchronize(), "the kernel failed");
  require(hipMemcpy(Results.data(), Output, Bytes, hipMemcpyDeviceToHost),
          "cannot copy the results");
  return Results;
}

int main(int Argc, char **Argv) {
  if (Argc != 3) {
    printTarget();
    return 0;
  }
  constexpr unsigned Rounds = 5;
  std::vector<unsigned> Results = launch(Argv[1], atoi(Argv[2]), Rounds);
  size_t Wrong = 0;
  for (unsigned I = 0; I != Results.size(); ++I) {
    unsigned Expected = scramble(I ^ (GroupSize - 1), Rounds) ^ I;
    if (Results[I] != Expected && !Wrong++)
      printf("work-item %u computed %08x, and the host %08x\n", I, Results[I],
             Expected);
  }
  if (Wrong)
    printf("FAILED: %zu of %zu results differ from the host's\n", Wrong,
           Results.size());
  else
    printf("confirmed: all %zu results equal the host's\n", Results.size());
  return Wrong != 0;
}
