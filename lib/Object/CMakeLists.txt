add_wavefit_library(Object
  CodeObject.cpp
  Descriptor.cpp
  Kernels.cpp
  Metadata.cpp

  DEPENDS Record Support Target
  )
