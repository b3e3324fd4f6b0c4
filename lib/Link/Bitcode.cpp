//===- Bitcode.cpp - Compiling a link's bitcode, one unit at a time -------===//
//
// Units never meet in memory. Each is summarized, the summaries give every
// function its limits, and each unit is compiled alone. Both steps are cached
// by content, so after one edit a link reads the IR of one unit.
//
//===----------------------------------------------------------------------===//

#include "BitcodeCache.h"
#include "BitcodePlan.h"
#include "Inputs.h"
#include "wavefit/Support/Progress.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"
#include <atomic>
#include <map>
#include <numeric>

using namespace llvm;
using namespace wavefit;

namespace {

/// What happened to a unit on a worker thread, to be told in link order.
struct Outcome {
  std::string Digest; ///< Of the input.
  std::vector<std::string> Errors, Warnings;

  void keep(Error E) {
    handleAllErrors(std::move(E), [&](const ErrorInfoBase &Info) {
      Errors.push_back(Info.message());
    });
  }
};

class BitcodeCompiler {
public:
  BitcodeCompiler(MutableArrayRef<InputUnit> Units, const LinkOptions &Opts,
                  BitcodeCache Cache)
      : Units(Units), Opts(Opts), Cache(std::move(Cache)), Plan(Units.size()),
        Outcomes(Units.size()), Pool(hardware_concurrency(Opts.Threads)) {}

  Error run();

private:
  void forEach(StringRef Label, std::vector<size_t> Indices,
               function_ref<Error(size_t)> Work, bool StopsAtError);
  Error takeErrors(function_ref<bool(size_t)> Matters);
  Error summarize(size_t Index);
  Error choose();
  Error agreeOnTarget();
  Error compile(size_t Index);

  MutableArrayRef<InputUnit> Units;
  const LinkOptions &Opts;
  BitcodeCache Cache;
  SharedResults Functions{Cache};
  std::vector<PlannedUnit> Plan;
  std::vector<Outcome> Outcomes;
  CompileOptions Common;
  DefaultThreadPool Pool;
};

} // namespace

static bool isIr(const InputUnit &Unit) {
  return Unit.Kind != InputUnit::Object;
}

void BitcodeCompiler::forEach(StringRef Label, std::vector<size_t> Indices,
                              function_ref<Error(size_t)> Work,
                              bool StopsAtError) {
  // The largest go first, so that no thread is left with a long one at the end.
  stable_sort(Indices, [&](size_t A, size_t B) {
    return Units[A].Bytes.size() > Units[B].Bytes.size();
  });
  ProgressLine Progress(Label, Indices.size());
  std::atomic<bool> IsStopped = false;
  for (size_t Index : Indices)
    Pool.async([&, Index] {
      if (IsStopped)
        return;
      Outcomes[Index].keep(Work(Index));
      if (StopsAtError && !Outcomes[Index].Errors.empty())
        IsStopped = true;
      Progress.advance();
    });
  Pool.wait();
}

Error BitcodeCompiler::takeErrors(function_ref<bool(size_t)> Matters) {
  Error Result = Error::success();
  for (auto [Index, Outcome] : enumerate(Outcomes)) {
    for (const std::string &Message : std::exchange(Outcome.Warnings, {}))
      Opts.Warn(Message);
    for (const std::string &Message : std::exchange(Outcome.Errors, {})) {
      if (Matters(Index))
        Result = joinErrors(std::move(Result), makeError(Message));
      else
        Opts.Warn(StringRef(Message).split('\n').first +
                  "\nthe link needs nothing from it, and goes on without it");
    }
  }
  return Result;
}

Error BitcodeCompiler::summarize(size_t Index) {
  const InputUnit &Unit = Units[Index];
  MemoryBufferRef Buffer(Unit.Bytes, Unit.Name);
  Plan[Index].IsLazy = Unit.IsLazy;
  if (!isIr(Unit))
    return summarizeObject(Buffer).moveInto(Plan[Index].Summary);

  // Text takes its source file's name from its own, if it states none.
  std::string &Digest = Outcomes[Index].Digest;
  Digest = digestOf(Unit.Bytes);
  if (Unit.Kind == InputUnit::TextIr)
    Digest += digestOf(sys::path::filename(Unit.Name));
  Expected<CachedBytes> Encoded = Cache.get(
      "summary " + Digest, [&]() -> Expected<std::unique_ptr<MemoryBuffer>> {
        Expected<UnitSummary> Summary = summarizeIr(Buffer);
        if (!Summary)
          return Summary.takeError();
        return MemoryBuffer::getMemBufferCopy(
            encodeSummary(std::move(*Summary)));
      });
  if (!Encoded)
    return Encoded.takeError();
  Plan[Index].Summary = decodeSummary(Encoded->Bytes);
  return Error::success();
}

/// The symbols that lld's -u asks for.
static std::vector<std::string> wantedSymbols(ArrayRef<std::string> Arguments) {
  std::vector<std::string> Names;
  for (auto [Index, Text] : enumerate(Arguments)) {
    StringRef Option = StringRef(Text).ltrim('-');
    if (Option == "u" || Option == "undefined") {
      if (Index + 1 != Arguments.size())
        Names.push_back(Arguments[Index + 1]);
    } else if (Option.consume_front("undefined=") ||
               (StringRef(Text).starts_with("-u") &&
                Option.consume_front("u"))) {
      Names.push_back(Option.str());
    }
  }
  return Names;
}

Error BitcodeCompiler::choose() {
  std::vector<size_t> All(Units.size());
  std::iota(All.begin(), All.end(), 0);
  forEach(
      "reading", std::move(All), [&](size_t Index) { return summarize(Index); },
      /*StopsAtError=*/false);
  // A member that cannot be read matters if it may define what is missing.
  bool IsResolved = chooseUnits(Plan, wantedSymbols(Opts.LldArguments));
  return takeErrors([&](size_t Index) {
    return !IsResolved || !Units[Index].IsLazy || !isIr(Units[Index]);
  });
}

Error BitcodeCompiler::agreeOnTarget() {
  Common.Target = Opts.Target;
  std::string TargetSource = "the command line";
  for (auto [Unit, Planned] : zip(Units, Plan)) {
    if (!Planned.IsNeeded)
      continue;
    // The link itself refuses units whose versions differ.
    if (!Common.CodeObjectVersion && Planned.Summary.CodeObjectVersion)
      Common.CodeObjectVersion = Planned.Summary.CodeObjectVersion;
    if (Planned.Summary.Target.empty())
      continue;
    Expected<TargetId> Own = TargetId::parse(Planned.Summary.Target);
    if (!Own)
      return makeFileError(Unit.Name, toString(Own.takeError()));
    std::optional<TargetId> Merged =
        Common.Target ? Common.Target->merge(*Own) : *Own;
    if (!Merged)
      return makeFileError(Unit.Name, "it is for " + Own->str() + ", but " +
                                          TargetSource + " is for " +
                                          Common.Target->str() +
                                          "\nlink each target separately");
    if (!Common.Target || Merged->str() != Common.Target->str())
      TargetSource = "'" + Unit.Name + "'";
    Common.Target = Merged;
  }
  return Error::success();
}

/// Spells out everything besides the input that decides an object.
static std::string recipeOf(const CompileOptions &Opts) {
  std::string Recipe;
  raw_string_ostream OS(Recipe);
  auto Text = [&](StringRef Value) { OS << Value.size() << ':' << Value; };
  auto Numbers = [&](ArrayRef<std::optional<unsigned>> Values) {
    for (std::optional<unsigned> Value : Values)
      OS << (Value ? utostr(*Value) : "-") << ',';
  };
  Text(Opts.Target->str());
  Text(Opts.CodeGen.Features);
  Numbers({Opts.CodeGen.OptLevel, Opts.CodeObjectVersion, Opts.MaxWorkgroupSize,
           Opts.Agprs, unsigned(Opts.CodeGen.LlvmOptions.size())});
  for_each(Opts.CodeGen.LlvmOptions, Text);
  Numbers({unsigned(Opts.Unused.size())});
  for_each(Opts.Unused, Text);

  std::map<StringRef, FunctionLimits> ByName;
  for (const auto &Entry : Opts.LimitsOf)
    ByName.emplace(Entry.first(), Entry.second);
  for (const auto &[Name, Limits] : ByName) {
    Text(Name);
    Numbers({Opts.MaxWorkgroupSize ? std::nullopt : Limits.MaxWorkgroupSize,
             Opts.Agprs ? std::nullopt : Limits.Agprs, Limits.MinWavesPerSimd});
  }
  return Recipe;
}

Error BitcodeCompiler::compile(size_t Index) {
  InputUnit &Unit = Units[Index];
  CompileOptions Own = Common;
  Own.LimitsOf = std::move(Plan[Index].LimitsOf);
  Own.Unused = std::move(Plan[Index].Unused);
  Own.Warn = [&](const Twine &Message) {
    Outcomes[Index].Warnings.push_back(Message.str());
  };
  Own.Store = [&](StringRef Recipe, auto Produce) {
    return Functions.get("function " + recipeOf(Common) + Recipe.str(),
                         Produce);
  };
  Own.Helpers = &Pool;
  Expected<CachedBytes> Object =
      Cache.get("object " + Outcomes[Index].Digest + recipeOf(Own),
                [&] { return compileBuffer({Unit.Bytes, Unit.Name}, Own); });
  if (!Object)
    return Object.takeError();
  Unit.Kind = InputUnit::Object;
  Unit.Bytes = Object->Bytes;
  Unit.Owner = std::move(Object->Owner);
  return Error::success();
}

Error BitcodeCompiler::run() {
  Common.MaxWorkgroupSize = Opts.MaxWorkgroupSize;
  Common.Agprs = Opts.Agprs;
  Common.CodeGen = Opts.CodeGen;
  if (Error E = joinErrors(Common.validate(),
                           applyLlvmOptions(Opts.CodeGen.LlvmOptions)))
    return E;
  if (Error E = choose())
    return E;
  if (Error E = agreeOnTarget())
    return E;

  std::vector<size_t> Needed;
  for (auto [Index, Unit] : enumerate(Units)) {
    if (isIr(Unit) && Plan[Index].IsNeeded)
      Needed.push_back(Index);
    else if (isIr(Unit))
      Unit = {Unit.Name, InputUnit::Object, /*IsLazy=*/true};
  }
  if (Needed.empty())
    return Error::success();
  if (!Common.Target)
    return makeFileError(Units[Needed.front()].Name,
                         "neither it nor any other input names a processor\n"
                         "give one with --mcpu");

  if (!Opts.Relocatable)
    findUnused(Plan, wantedSymbols(Opts.LldArguments));
  deriveLimits(Plan, *Common.Target->Proc);
  for (PlannedUnit &Planned : Plan)
    Planned.Summary = {};
  forEach(
      "compiling", std::move(Needed),
      [&](size_t Index) { return compile(Index); }, /*StopsAtError=*/true);
  Cache.prune();
  return takeErrors([](size_t) { return true; });
}

Error wavefit::compileBitcodeUnits(MutableArrayRef<InputUnit> Units,
                                   const LinkOptions &Opts) {
  if (none_of(Units, isIr))
    return Error::success();
  Expected<BitcodeCache> Cache =
      BitcodeCache::open(Opts.CacheDirectory, Opts.CachePolicy);
  if (!Cache)
    return Cache.takeError();
  return BitcodeCompiler(Units, Opts, std::move(*Cache)).run();
}
