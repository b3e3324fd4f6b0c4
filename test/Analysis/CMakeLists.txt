add_wavefit_unittest(Analysis AnalysisTest.cpp DEPENDS Analysis)
