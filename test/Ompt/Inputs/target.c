// Sends 4000 bytes to a device, doubles them there and brings them back.
#include <stdio.h>

int main(void) {
  int Values[1000];
  for (int I = 0; I != 1000; ++I)
    Values[I] = I;
#pragma omp target teams num_teams(2) map(tofrom : Values)
#pragma omp distribute parallel for
  for (int I = 0; I < 1000; ++I)
    Values[I] *= 2;
  printf("%d\n", Values[999]);
  return 0;
}
