// Uses each host construct a known number of times, on two threads.
#include <omp.h>
#include <stdio.h>

int main(void) {
  omp_lock_t Lock;
  omp_nest_lock_t Nest;
  int Sum = 0, Chain = 0, Guarded = 0;
  omp_init_lock(&Lock);
  omp_init_nest_lock(&Nest);
#pragma omp parallel num_threads(2)
  {
#pragma omp for schedule(dynamic, 25) reduction(+ : Sum)
    for (int I = 0; I < 100; ++I)
      Sum += I;
    for (int I = 0; I != 5; ++I) {
      omp_set_lock(&Lock);
      ++Guarded;
      omp_unset_lock(&Lock);
    }
#pragma omp single
    {
      int Go = 0;
#pragma omp taskgroup
      {
        // The first task waits, so the others are seen to depend on it.
        for (int I = 0; I != 8; ++I) {
#pragma omp task depend(inout : Chain) shared(Go)
          {
            while (!__atomic_load_n(&Go, __ATOMIC_ACQUIRE))
              ;
            ++Chain;
          }
        }
        __atomic_store_n(&Go, 1, __ATOMIC_RELEASE);
      }
    }
#pragma omp master
    {
      omp_set_nest_lock(&Nest);
      omp_set_nest_lock(&Nest);
      omp_unset_nest_lock(&Nest);
      omp_unset_nest_lock(&Nest);
#pragma omp flush
    }
#pragma omp barrier
#pragma omp sections
    {
#pragma omp section
      {
#pragma omp cancel sections
      }
    }
  }
#ifdef __clang__
#pragma omp error at(execution) severity(warning)                              \
    message("it's'); DROP TABLE x")
#endif
  omp_destroy_lock(&Lock);
  omp_destroy_nest_lock(&Nest);
  printf("%d %d %d\n", Sum, Chain, Guarded);
  return 7;
}
