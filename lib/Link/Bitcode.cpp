//===- Bitcode.cpp - Bitcode among the inputs of a link -------------------===//

#include "Inputs.h"

using namespace llvm;
using namespace wavefit;

Error wavefit::compileBitcodeUnits(MutableArrayRef<InputUnit> Units,
                                   const LinkOptions &Opts) {
  for (const InputUnit &Unit : Units)
    if (Unit.Kind != InputUnit::Object)
      return makeFileError(Unit.Name, "this is bitcode, not machine code\n"
                                      "run 'wavefit compile' on it first");
  return Error::success();
}
