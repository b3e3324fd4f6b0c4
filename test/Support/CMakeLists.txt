add_wavefit_unittest(Support ParallelTest.cpp DEPENDS Support)
