//===- Kernels.h - Descriptors paired with their metadata -------*- C++ -*-===//

#ifndef WAVEFIT_OBJECT_KERNELS_H
#define WAVEFIT_OBJECT_KERNELS_H

#include "wavefit/Object/Descriptor.h"
#include "wavefit/Object/Metadata.h"

namespace wavefit {

inline constexpr llvm::StringLiteral DescriptorSuffix = ".kd";

/// At least one of Desc and Metadata is present.
struct DeclaredKernel {
  llvm::StringRef Name; ///< The descriptor's symbol, without its suffix.
  std::optional<Descriptor> Desc;
  std::optional<KernelMetadata> Metadata;
  uint64_t DescriptorAddress = 0;
  uint64_t EntryAddress = 0; ///< 0 if the descriptor points at no code.
  /// Whether the loader will find the descriptor, now or after a link.
  bool IsExported = false;
  bool IsLocal = false;
};

/// Lists each kernel once: those of the notes in their order, then those that
/// only have a descriptor.
///
/// A linker keeps the entry of every copy of a weak or COMDAT kernel. The one
/// that counts is the first that \p IsOwnEntry accepts, or without that, the
/// first that agrees with the descriptor.
llvm::Expected<std::vector<DeclaredKernel>>
readKernels(const CodeObject &Obj, llvm::ArrayRef<MetadataNote> Notes,
            llvm::function_ref<bool(const KernelMetadata &Entry,
                                    uint64_t DescriptorAddress)>
                IsOwnEntry = nullptr);

} // namespace wavefit

#endif // WAVEFIT_OBJECT_KERNELS_H
