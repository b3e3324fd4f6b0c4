//===- CompileCommand.cpp - wavefit compile -------------------------------===//

#include "Command.h"
#include "wavefit/Compile/Compile.h"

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
static cl::opt<std::string>
    Cpu("mcpu", cl::value_desc("target"),
        cl::desc("The target, such as gfx942:xnack-, if the input names none"),
        cl::sub(Compile), cl::cat(toolCategory()));
static cl::opt<unsigned>
    WorkgroupSize("max-workgroup-size", cl::value_desc("N"),
                  cl::desc("Launch bounds for functions that state none"),
                  cl::sub(Compile), cl::cat(toolCategory()));
static cl::opt<unsigned>
    Agprs("agprs", cl::value_desc("N"),
          cl::desc("The AGPRs that every function may use"), cl::sub(Compile),
          cl::cat(toolCategory()));
static cl::opt<unsigned>
    Level("O", cl::Prefix, cl::init(CodeGenOptions().OptLevel),
          cl::value_desc("level"),
          cl::desc("The code generator's level, from 0 to 3 (default 3)"),
          cl::sub(Compile), cl::cat(toolCategory()));
static cl::opt<std::string>
    Features("mattr", cl::value_desc("+a,-b"),
             cl::desc("Target features, such as +wavefrontsize64"),
             cl::sub(Compile), cl::cat(toolCategory()));
static cl::list<std::string>
    LlvmOptions("mllvm", cl::value_desc("option"),
                cl::desc("An option for LLVM's code generator"),
                cl::sub(Compile), cl::cat(toolCategory()));

static int runCompile() {
  CompileOptions Opts;
  if (Cpu.getNumOccurrences())
    if (Error E = TargetId::parse(Cpu).moveInto(Opts.Target))
      return finish(std::move(E));
  if (WorkgroupSize.getNumOccurrences())
    Opts.MaxWorkgroupSize = WorkgroupSize;
  if (Agprs.getNumOccurrences())
    Opts.Agprs = Agprs;
  Opts.CodeGen = {Level, Features, LlvmOptions};
  Opts.Warn = warn;
  return finish(compileFile(Input, Output, Opts));
}
