add_wavefit_library(Check
  Budget.cpp
  Check.cpp
  CodeRules.cpp
  DeclarationRules.cpp
  Print.cpp
  Rules.cpp

  DEPENDS Analysis Object Report Support
  )
