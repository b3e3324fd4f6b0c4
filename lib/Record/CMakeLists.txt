add_wavefit_library(Record
  Record.cpp

  DEPENDS Support Target
  )
