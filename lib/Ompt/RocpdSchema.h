//===- RocpdSchema.h - The tables and views of rocpd schema 3 ---*- C++ -*-===//

#ifndef WAVEFIT_LIB_OMPT_ROCPDSCHEMA_H
#define WAVEFIT_LIB_OMPT_ROCPDSCHEMA_H

#include <string>

namespace wavefit::ompt {

/// What follows "rocpd_<name>" in the name of each table.
std::string tableSuffix(const std::string &Guid);

/// The SQL that creates an empty database for the process \p Guid.
std::string rocpdSchema(const std::string &Guid);

} // namespace wavefit::ompt

#endif // WAVEFIT_LIB_OMPT_ROCPDSCHEMA_H
