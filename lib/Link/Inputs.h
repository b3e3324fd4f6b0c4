//===- Inputs.h - The files of a link, with archives opened -----*- C++ -*-===//

#ifndef WAVEFIT_LIB_LINK_INPUTS_H
#define WAVEFIT_LIB_LINK_INPUTS_H

#include "wavefit/Link/Link.h"
#include "llvm/Support/MemoryBuffer.h"

namespace wavefit {

struct InputUnit {
  enum KindType { Object, Bitcode, TextIr };

  std::string Name; ///< "f.o", or "libf.a(f.o)".
  KindType Kind = Object;
  bool IsLazy = false;
  llvm::StringRef Bytes;
  /// Keeps Bytes alive. The members of an archive share one.
  std::shared_ptr<void> Owner;
};

/// Lists the units in link order. Anything that is no object, bitcode or IR is
/// an error, except that an empty file is passed over.
llvm::Expected<std::vector<InputUnit>> readInputs(const LinkOptions &Opts);

/// Replaces each bitcode or IR unit by the object that it compiles to.
llvm::Error compileBitcodeUnits(llvm::MutableArrayRef<InputUnit> Units,
                                const LinkOptions &Opts);

} // namespace wavefit

#endif // WAVEFIT_LIB_LINK_INPUTS_H
