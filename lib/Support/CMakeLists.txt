add_wavefit_library(Support
  Diagnostics.cpp
  Files.cpp
  Progress.cpp
  )
