add_wavefit_library(Support
  Demangle.cpp
  Diagnostics.cpp
  Files.cpp
  Progress.cpp
  )
