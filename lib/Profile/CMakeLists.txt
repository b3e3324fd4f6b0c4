if(NOT WAVEFIT_BUILD_PROF)
  return()
endif()

find_package(SQLite3 REQUIRED)
find_package(simdjson 3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Cairo REQUIRED IMPORTED_TARGET GLOBAL cairo cairo-svg cairo-png)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)

add_wavefit_library(Profile
  AnalysisReader.cpp
  AnalysisSchema.cpp
  AnalysisWriter.cpp
  Binary.cpp
  Canvas.cpp
  CompareCommand.cpp
  Csv.cpp
  DispatchCsv.cpp
  ImportCommand.cpp
  Metrics.cpp
  Numbers.cpp
  PcSampleCsv.cpp
  Perfetto.cpp
  ReadWorkloads.cpp
  RecordCommand.cpp
  RegisterSources.cpp
  Resources.cpp
  RocpdDispatches.cpp
  RooflinePlot.cpp
  ShowCommand.cpp
  Sqlite.cpp
  SystemInfo.cpp
  Table.cpp
  ThreadTrace.cpp
  Timeline.cpp
  TimelineCommand.cpp
  TimelinePlot.cpp
  TraceCommand.cpp
  View.cpp
  Workload.cpp
  DEPENDS Report Support Target
  )
target_include_directories(WavefitProfile SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(WavefitProfile PRIVATE PkgConfig::Cairo simdjson::simdjson SQLite::SQLite3)
set_source_files_properties(AnalysisSchema.cpp PROPERTIES
  COMPILE_DEFINITIONS WAVEFIT_VERSION="${PROJECT_VERSION}")
set_source_files_properties(RecordCommand.cpp PROPERTIES
  COMPILE_DEFINITIONS WAVEFIT_LIBOMP="${LLVM_LIBRARY_DIR}/libomp.so.5")
# protozero's headers throw when they read, which nothing here does.
set_source_files_properties(Perfetto.cpp PROPERTIES COMPILE_OPTIONS -fexceptions)
