// usage: events locks|regions COUNT THREADS [save]
// Makes COUNT callbacks on each thread and prints the CPU ns of each.
// Without "save" it ends before a tool can write anything.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec Time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &Time);
  return Time.tv_sec * 1e9 + Time.tv_nsec;
}

static void locks(long Count) {
  omp_lock_t Lock;
  omp_init_lock(&Lock);
  for (long I = 0; I < Count; I += 3) {
    omp_set_lock(&Lock);
    omp_unset_lock(&Lock);
  }
}

static void regions(long Count) {
  for (long I = 0; I < Count; I += 4) {
#pragma omp parallel num_threads(1)
    __asm__ volatile("");
  }
}

int main(int Argc, char **Argv) {
  long Count = atol(Argv[2]);
  double Start = 0;
#pragma omp parallel num_threads(atoi(Argv[3]))
  {
#pragma omp single
    Start = now();
    (Argv[1][0] == 'l' ? locks : regions)(Count);
  }
  printf("%f\n", (now() - Start) / Count / atoi(Argv[3]));
  fflush(stdout);
  if (Argc < 5)
    _exit(0);
  return 0;
}
