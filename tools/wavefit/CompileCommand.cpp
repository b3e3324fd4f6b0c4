//===- CompileCommand.cpp - wavefit compile -------------------------------===//

#include "CompileFlags.h"

using namespace llvm;
using namespace wavefit;

static int runCompile();

static Command Compile("compile",
                       "Compile one bitcode or IR file to an object with exact "
                       "records",
                       runCompile);

static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::desc("<input.bc or input.ll>"),
                                  cl::sub(Compile), cl::cat(toolCategory()));
static cl::opt<std::string> Output("o", cl::Required, cl::value_desc("file"),
                                   cl::desc("The object to write"),
                                   cl::sub(Compile), cl::cat(toolCategory()));
static CompileFlags Flags(Compile);

static int runCompile() {
  CompileOptions Opts;
  if (Error E = Flags.read(Opts))
    return finish(std::move(E));
  Opts.Warn = warn;
  return finish(compileFile(Input, Output, Opts));
}
