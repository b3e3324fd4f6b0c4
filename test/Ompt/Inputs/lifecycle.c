// usage: lifecycle MODE [COUNT]
// Runs one parallel region, does what MODE names, and runs another.
#include <fcntl.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int Count;

static void *region(void *Unused) {
#pragma omp parallel num_threads(2)
  getpid();
  return Unused;
}

static void flushes(void) {
  for (int I = 0; I != Count; ++I) {
#pragma omp flush
  }
}

static void printTime(void) {
  struct timespec Now;
  clock_gettime(CLOCK_BOOTTIME, &Now);
  printf("%lld\n", Now.tv_sec * 1000000000LL + Now.tv_nsec);
}

static int walk(int Depth) {
  int Total = 1;
  if (Depth) {
#pragma omp parallel num_threads(1)
    Total += walk(Depth - 1);
  }
  return Total;
}

// Runs this program with the remaining arguments, and prints its peak in kB.
static int printPeakMemory(char **Argv) {
  struct rusage Usage;
  int Status;
  if (fork() == 0)
    execv(Argv[0], Argv + 1);
  wait4(-1, &Status, 0, &Usage);
  printf("%ld\n", Usage.ru_maxrss);
  return Status != 0;
}

int main(int Argc, char **Argv) {
  const char *Mode = Argv[1];
  if (!strcmp(Mode, "peak"))
    return printPeakMemory(Argv);
  Count = Argc > 2 ? atoi(Argv[2]) : 0;
  region(NULL);
  if (!strcmp(Mode, "exit")) {
#pragma omp parallel num_threads(2)
#pragma omp master
    exit(5);
  } else if (!strcmp(Mode, "kill")) {
    raise(SIGKILL);
  } else if (!strcmp(Mode, "fork")) {
    if (fork() == 0) {
      region(NULL);
      flushes();
      exit(0);
    }
    int Status;
    wait(&Status);
    printf("child status %d\n", Status);
  } else if (!strcmp(Mode, "flush")) {
    flushes();
  } else if (!strcmp(Mode, "reopen")) {
    for (int File = 3; File != 32; ++File)
      close(File);
    for (int File = 3; File != 32; ++File)
      open("mine.txt", O_WRONLY | O_CREAT, 0666);
    flushes();
  } else if (!strcmp(Mode, "chdir")) {
    return chdir("..");
  } else if (!strcmp(Mode, "threads")) {
    for (int I = 0; I != Count; ++I) {
      pthread_t Thread;
      pthread_create(&Thread, NULL, region, NULL);
      pthread_join(Thread, NULL);
    }
  } else if (!strcmp(Mode, "deep")) {
    printf("depth %d\n", walk(Count) - 1);
  } else if (!strcmp(Mode, "clock")) {
    printTime();
    usleep(20000);
#pragma omp flush
    usleep(20000);
    printTime();
  }
  region(NULL);
  return 0;
}
