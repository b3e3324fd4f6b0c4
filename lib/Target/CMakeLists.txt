add_wavefit_library(Target
  Processor.cpp
  Registers.cpp
  TargetId.cpp

  DEPENDS Support
  )
