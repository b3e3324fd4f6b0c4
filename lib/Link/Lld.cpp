//===- Lld.cpp - Running lld in this process ------------------------------===//

#include "Lld.h"
#include "lld/Common/Driver.h"
#include "wavefit/Pass/ReadModule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <mutex>

using namespace llvm;
using namespace wavefit;

LLD_HAS_DRIVER(elf)

/// "--name=value", "-name" and "--name" all give "name".
static StringRef optionName(StringRef Argument) {
  return Argument.starts_with("-") ? Argument.ltrim('-').split('=').first : "";
}

static bool namesCode(StringRef Argument) {
  file_magic Magic;
  return !Argument.starts_with("-") && !identify_magic(Argument, Magic) &&
         is_contained({file_magic::elf_relocatable,
                       file_magic::elf_shared_object, file_magic::archive,
                       file_magic::bitcode},
                      Magic);
}

Expected<std::vector<std::string>>
wavefit::screenLldArguments(const LinkOptions &Opts) {
  std::vector<std::string> Result;
  for (StringRef Argument : Opts.LldArguments) {
    StringRef Name = optionName(Argument);
    if (Name == "wrap" || Name == "allow-multiple-definition" ||
        Argument == "muldefs" || Argument == "-zmuldefs")
      return makeError(
          "'" + Argument +
          "' is not supported: the compiler keeps values in registers across "
          "calls to definitions that it takes to be final\nmark the function "
          "that is to be replaced as weak");
    bool IsLibrary = Argument.starts_with("-l") || Name == "library";
    if (IsLibrary || namesCode(Argument))
      return makeError("'" + Argument +
                       "' would give lld code that wavefit has not read\nname "
                       "the object or archive as an input");
    // The analysis reads the output's symbols.
    if (is_contained({"s", "strip-all", "x", "discard-all"}, Name))
      Opts.Warn("ignoring '" + Argument + "'; run llvm-strip on the output");
    else
      Result.push_back(Argument.str());
  }
  return Result;
}

static void splitDiagnostics(StringRef Text, LldResult &Result) {
  std::string *Current = nullptr;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.consume_front("ld.lld: error: "))
      Current = &Result.Errors.emplace_back(Line);
    else if (Line.consume_front("ld.lld: warning: "))
      Current = &Result.Warnings.emplace_back(Line);
    else if (Line.consume_front(">>> ") && Current)
      *Current += "\n" + Line.trim().str();
  }
}

/// lld builds its output either in memory or in a mapping of the file. A
/// mapping needs no memory that the system cannot take back, but a full disk
/// then ends the process with a signal. So it is for large outputs that are
/// seen to fit.
static bool shouldMap(const LldOutput &Output) {
  constexpr uint64_t SmallestMappedBytes = 4 << 20;
  int Descriptor = -1;
  if (Output.LikelyBytes < SmallestMappedBytes ||
      sys::fs::openFileForWrite(Output.Path, Descriptor))
    return false;
  // Unlike asking for the free space, this meets quotas too.
  bool Fits = fallocate(Descriptor, 0, 0, 2 * Output.LikelyBytes) == 0;
  bool IsReleased = !sys::fs::resize_file(Descriptor, 0);
  sys::fs::closeFile(Descriptor);
  return Fits && IsReleased;
}

LldResult wavefit::runLld(ArrayRef<std::string> Arguments,
                          const LldOutput &Output) {
  static std::mutex Lock;
  static bool IsUsable = true;
  std::lock_guard<std::mutex> Guard(Lock);
  LldResult Result;
  if (!IsUsable) {
    Result.Errors = {
        "lld cannot run again in this process after a fatal error"};
    return Result;
  }

  // LLVM 22 has this flag backwards: it is what makes lld write from memory.
  std::vector<const char *> Argv = {"ld.lld", "--no-color-diagnostics"};
  if (!shouldMap(Output))
    Argv.push_back("--mmap-output-file");
  for (const std::string &Argument : Arguments)
    Argv.push_back(Argument.c_str());
  std::string Path = Output.Path.str();
  append_values(Argv, "-o", Path.c_str());
  std::string Diagnostics;
  raw_string_ostream Stream(Diagnostics);
  lld::Result Outcome = {/*retCode=*/1, /*canRunAgain=*/false};
  if (Error E = runGuarded(Output.Name, "cannot be made", [&] {
        Outcome =
            lld::lldMain(Argv, outs(), Stream, {{lld::Gnu, &lld::elf::link}});
        return Error::success();
      }))
    Result.Errors.push_back(toString(std::move(E)));

  IsUsable = Outcome.canRunAgain;
  splitDiagnostics(Diagnostics, Result);
  Result.Succeeded = !Outcome.retCode;
  Result.Crashed = !Outcome.canRunAgain;
  return Result;
}
