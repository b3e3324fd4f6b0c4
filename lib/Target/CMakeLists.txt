add_wavefit_library(Target
  Occupancy.cpp
  Processor.cpp
  Registers.cpp
  TargetId.cpp

  DEPENDS Support
  )
