add_wavefit_library(Analysis
  AgreementProblems.cpp
  Analysis.cpp
  CallGraph.cpp
  LdsLayout.cpp
  LdsProblems.cpp
  LimitProblems.cpp
  Problems.cpp
  Reach.cpp
  Stack.cpp
  State.cpp
  Units.cpp

  DEPENDS Facts Support Target
  )
