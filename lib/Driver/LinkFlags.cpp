//===- LinkFlags.cpp - Flags of `wavefit link` in other drivers -----------===//

#include "LinkFlags.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace wavefit;

bool wavefit::isOneOf(StringRef Name, StringRef List) {
  return is_contained(split(List, ' '), Name);
}

bool wavefit::linkFlagTakesValue(StringRef Name) {
  return isOneOf(Name, "agprs assume-stack cache-dir map max-workgroup-size");
}

bool wavefit::isLinkFlag(StringRef Name) {
  return linkFlagTakesValue(Name) || Name == "fixed-lds";
}

Error wavefit::applyLinkFlag(StringRef Name, StringRef Value,
                             LinkOptions &Opts) {
  auto Needs = [&](const Twine &Wanted) {
    return makeError("--" + Name + " takes " + Wanted + ", not '" + Value +
                     "'");
  };
  if (Name == "fixed-lds") {
    if (!Value.empty())
      return Needs("no value");
    Opts.Assumptions.FixedLds = true;
  } else if (Name == "map") {
    Opts.MapPath = Value;
  } else if (Name == "cache-dir") {
    Opts.CacheDirectory = Value;
  } else if (Name == "assume-stack") {
    return Opts.Assumptions.assumeStack(Value);
  } else {
    auto &Number = Name == "agprs" ? Opts.Agprs : Opts.MaxWorkgroupSize;
    if (Value.getAsInteger(10, Number.emplace()))
      return Needs("a whole number");
  }
  return Error::success();
}
