add_executable(wavefit
  CheckCommand.cpp
  Command.cpp
  CompileCommand.cpp
  DiffCommand.cpp
  Main.cpp
  OccupancyCommand.cpp
  ReportCommand.cpp
  SurveyFlags.cpp
  WhyCommand.cpp
  )
target_compile_definitions(wavefit PRIVATE WAVEFIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(wavefit PRIVATE
  WavefitCheck
  WavefitCompile
  WavefitReport
  WavefitSupport
  )
