add_executable(wavefit
  Command.cpp
  CompileCommand.cpp
  Main.cpp
  )
target_compile_definitions(wavefit PRIVATE WAVEFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(wavefit PRIVATE
  WavefitCompile
  WavefitSupport
  )
