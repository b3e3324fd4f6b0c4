//===- RocpdWriter.h - Storing regions in a rocpd database ------*- C++ -*-===//

#ifndef WAVEFIT_LIB_OMPT_ROCPDWRITER_H
#define WAVEFIT_LIB_OMPT_ROCPDWRITER_H

#include <string>

namespace wavefit::ompt {

/// Closes the log and stores its events in the empty file \p Path. Returns the
/// cause of a failure, or an empty string.
std::string writeRocpd(const std::string &Path);

} // namespace wavefit::ompt

#endif // WAVEFIT_LIB_OMPT_ROCPDWRITER_H
