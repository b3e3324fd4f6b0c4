//===- Session.h - Starting a recording and saving it -----------*- C++ -*-===//

#ifndef WAVEFIT_LIB_OMPT_SESSION_H
#define WAVEFIT_LIB_OMPT_SESSION_H

namespace wavefit::ompt {

/// Returns false, after a message, if nothing could be saved later.
bool startSession();

/// Writes the database, whole or not at all. Only the first call does anything,
/// and only in the process that started the session.
void finishSession();

} // namespace wavefit::ompt

#endif // WAVEFIT_LIB_OMPT_SESSION_H
