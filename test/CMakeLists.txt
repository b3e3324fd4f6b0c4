find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_program(WAVEFIT_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Unit tests and test-only programs.
add_wavefit_subdirectories()

# One ctest entry per folder of lit tests.
file(GLOB lit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.test)
list(TRANSFORM lit_tests REPLACE "/.*" "")
list(REMOVE_DUPLICATES lit_tests)
foreach(folder ${lit_tests})
  add_test(NAME lit.${folder}
    COMMAND ${WAVEFIT_LIT} -sv --no-progress-bar --show-unsupported
            ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  set_tests_properties(lit.${folder} PROPERTIES TIMEOUT 900)
endforeach()
