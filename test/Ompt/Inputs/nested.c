// usage: nested COUNT [THREADS]
// Runs COUNT parallel regions, in each of which every thread opens another.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int Argc, char **Argv) {
  int Count = atoi(Argv[1]), Threads = Argc > 2 ? atoi(Argv[2]) : 2;
  long Visits = 0;
  omp_set_max_active_levels(2);
  for (int I = 0; I != Count; ++I) {
#pragma omp parallel num_threads(Threads)
#pragma omp parallel num_threads(Threads)
    __atomic_fetch_add(&Visits, 1, __ATOMIC_RELAXED);
  }
  printf("%ld visits\n", Visits);
  return 0;
}
