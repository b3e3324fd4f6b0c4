find_package(LLD REQUIRED CONFIG HINTS ${LLVM_DIR}/../lld)

add_wavefit_library(Link
  Aggregate.cpp
  Bitcode.cpp
  BitcodeCache.cpp
  BitcodePlan.cpp
  BitcodeSummary.cpp
  Extract.cpp
  Figures.cpp
  FileLoader.cpp
  Finish.cpp
  Inputs.cpp
  LdsAddresses.cpp
  Link.cpp
  Linker.cpp
  Lld.cpp
  MapFile.cpp
  Note.cpp
  Output.cpp
  Patch.cpp
  Placement.cpp
  Rewrite.cpp
  Staging.cpp

  DEPENDS Analysis Compile Facts Object Pass Record Support Target
  LINK lldELF lldCommon
  )
target_include_directories(WavefitLink SYSTEM PRIVATE ${LLD_INCLUDE_DIRS})
