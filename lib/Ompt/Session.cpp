//===- Session.cpp - Starting a recording and saving it -------------------===//

#include "Session.h"
#include "Log.h"
#include "RocpdWriter.h"
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <mutex>
#include <pthread.h>
#include <unistd.h>

using namespace wavefit;
using namespace wavefit::ompt;
namespace fs = std::filesystem;

/// Never freed: the runtime shuts down after static objects are destroyed.
static const fs::path *Output;
static std::atomic<pid_t> Owner{0};

static void complain(const std::string &Cause) {
  dprintf(STDERR_FILENO, "wavefit-ompt: error: '%s': cannot write: %s\n",
          Output->c_str(), Cause.c_str());
}

/// The name is made absolute at once, since the program may change folder.
static fs::path chooseOutput() {
  const char *Pattern = std::getenv("WAVEFIT_OMPT_OUTPUT");
  std::string Name;
  for (const char *C = Pattern && *Pattern ? Pattern : "wavefit-ompt-%p.db"; *C;
       ++C) {
    bool IsEscape = C[0] == '%' && (C[1] == 'p' || C[1] == '%');
    if (IsEscape && *++C == 'p')
      Name += std::to_string(getpid());
    else
      Name += *C;
  }
  std::error_code Code;
  fs::path Absolute = fs::absolute(Name, Code);
  fs::path Real = fs::weakly_canonical(Absolute, Code);
  return Code ? Absolute : Real;
}

static std::string save() {
  std::string Temp =
      Output->parent_path() / (".wavefit-" + std::to_string(getpid()) + "-" +
                               std::to_string(EventClock.startNs()) + ".tmp");
  int File = open(Temp.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (File < 0)
    return std::strerror(errno);
  close(File);
  std::string Failure = writeRocpd(Temp);
  if (Failure.empty() && rename(Temp.c_str(), Output->c_str()))
    Failure = std::strerror(errno);
  if (!Failure.empty())
    unlink(Temp.c_str());
  return Failure;
}

bool ompt::startSession() {
  Output = new fs::path(chooseOutput());
  std::error_code Code;
  if (fs::exists(*Output, Code) && !fs::is_regular_file(*Output, Code)) {
    complain("it is not a regular file");
    return false;
  }
  if (int Failure = openLog(Output->parent_path())) {
    complain(std::strerror(Failure));
    return false;
  }
  Owner = getpid();
  pthread_atfork(nullptr, nullptr, abandonLog);
  return true;
}

void ompt::finishSession() {
  if (Owner != getpid())
    return;
  static std::once_flag Once;
  std::call_once(Once, [] {
    // A limit on file size must fail the write, not change the exit status.
    struct sigaction Ignore = {}, Saved;
    Ignore.sa_handler = SIG_IGN;
    sigaction(SIGXFSZ, &Ignore, &Saved);
    if (std::string Failure = save(); !Failure.empty())
      complain(Failure);
    sigaction(SIGXFSZ, &Saved, nullptr);
  });
}

/// The runtime finalizes no tool if the program exits inside a parallel region.
/// This runs after the runtime's own shutdown, which is an exit handler.
__attribute__((destructor)) static void finishAtExit() { finishSession(); }
