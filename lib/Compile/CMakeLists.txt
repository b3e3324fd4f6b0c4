add_wavefit_library(Compile
  Compile.cpp
  ExactRecords.cpp

  DEPENDS Pass Record Support Target
  )
