add_wavefit_library(Support
  Demangle.cpp
  Diagnostics.cpp
  Files.cpp
  Parallel.cpp
  Progress.cpp
  Transfer.cpp
  )
