# wavefit_enable and wavefit_add_code_object, for projects that use wavefit. See
# docs/building.md. Whoever includes this file has set the global properties
# WAVEFIT_PROGRAM, WAVEFIT_PLUGIN, WAVEFIT_HOOK_DIR and WAVEFIT_LLVM_PREFIX.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

include(${CMAKE_CURRENT_LIST_DIR}/WavefitCodeObject.cmake)

macro(_wavefit_get_paths)
  foreach(_name PROGRAM PLUGIN HOOK_DIR LLVM_PREFIX)
    get_property(WAVEFIT_${_name} GLOBAL PROPERTY WAVEFIT_${_name})
  endforeach()
endmacro()

# Under FetchContent, wavefit itself has to be built first.
function(_wavefit_depend_on_tools target)
  if(TARGET wavefit AND TARGET WavefitPlugin)
    add_dependencies(${target} wavefit WavefitPlugin)
  endif()
endfunction()

# Sets `codegen` to who generates machine code. The plugin loads only into a
# clang of the LLVM that it was built against.
function(_wavefit_choose_codegen compiler wanted)
  if(wanted MATCHES "^(clang|wavefit)$")
    set(codegen ${wanted} PARENT_SCOPE)
    return()
  elseif(wanted)
    message(FATAL_ERROR "CODEGEN is clang or wavefit, not '${wanted}'")
  endif()
  execute_process(COMMAND "${compiler}" -print-resource-dir
    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE
    ERROR_VARIABLE problem RESULT_VARIABLE result)
  if(NOT result EQUAL 0)
    message(FATAL_ERROR "wavefit needs clang to compile device code, but "
      "'${compiler} -print-resource-dir' failed: ${result}\n${problem}")
  endif()
  file(REAL_PATH "${resources}/../../.." prefix)
  file(REAL_PATH "${WAVEFIT_LLVM_PREFIX}" own_prefix)
  if(prefix STREQUAL own_prefix)
    set(codegen clang PARENT_SCOPE)
  else()
    message(STATUS "wavefit's plugin is for the clang in ${own_prefix}, not for "
      "${compiler}; wavefit will generate code from that compiler's bitcode")
    set(codegen wavefit PARENT_SCOPE)
  endif()
endfunction()

# Sets `limits` to the flags of wavefit for ARG_MAX_WORKGROUP_SIZE and
# ARG_AGPRS, and `plugin_flags` to what makes clang generate prepared code.
function(_wavefit_make_flags)
  # ccache hashes the file that -fplugin names, but not that of -fpass-plugin.
  set(flags "-fplugin=${WAVEFIT_PLUGIN}" "-fpass-plugin=${WAVEFIT_PLUGIN}" -Xclang=-emit-obj)
  set(limits)
  foreach(name max-workgroup-size agprs)
    string(MAKE_C_IDENTIFIER ARG_${name} variable)
    string(TOUPPER ${variable} variable)
    if(DEFINED ${variable})
      list(APPEND limits --${name}=${${variable}})
      list(APPEND flags -mllvm=-wavefit-${name}=${${variable}})
    endif()
  endforeach()
  set(limits ${limits} PARENT_SCOPE)
  set(plugin_flags ${flags} PARENT_SCOPE)
endfunction()

# Runs at the end of the folder, when the target has all its sources.
function(_wavefit_finish_enable target)
  _wavefit_get_paths()
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(FILTER sources EXCLUDE REGEX "\\$<")
  foreach(source IN LISTS sources)
    if(NOT IS_ABSOLUTE "${source}" AND EXISTS "${folder}/${source}")
      set(source "${folder}/${source}")
    endif()
    set_property(SOURCE "${source}" TARGET_DIRECTORY ${target}
      APPEND PROPERTY OBJECT_DEPENDS "${WAVEFIT_PLUGIN}")
  endforeach()

  get_property(launcher TARGET ${target} PROPERTY RULE_LAUNCH_COMPILE)
  set_property(TARGET ${target} PROPERTY RULE_LAUNCH_COMPILE
    "\"${WAVEFIT_HOOK_DIR}/wavefit-launch\" ${launcher}")
endfunction()

# Runs `function(target)` at the end of the current folder.
function(_wavefit_defer function target)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL ${function} [[${target}]])")
endfunction()

# wavefit_enable(TARGET [MAX_WORKGROUP_SIZE N] [AGPRS N] [CODEGEN clang|wavefit]
#                [LINK_OPTIONS flag...])
function(wavefit_enable target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG ""
    "MAX_WORKGROUP_SIZE;AGPRS;CODEGEN" "LINK_OPTIONS")
  if(NOT TARGET ${target})
    message(FATAL_ERROR "wavefit_enable: '${target}' is not a target")
  elseif(DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "wavefit_enable: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  _wavefit_get_paths()

  # Projects older than CMake's HIP language compile HIP as C++, with -x hip.
  get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(languages)
  set(compiler "")
  foreach(language HIP CXX)
    if(language IN_LIST enabled AND CMAKE_${language}_COMPILER_ID MATCHES Clang)
      file(REAL_PATH "${CMAKE_${language}_COMPILER}" candidate)
      if(NOT compiler OR compiler STREQUAL candidate)
        list(APPEND languages ${language})
        set(compiler "${candidate}")
      endif()
    endif()
  endforeach()
  if(NOT languages)
    message(FATAL_ERROR "wavefit_enable: '${target}' must be compiled by clang; "
      "enable the HIP language, or set CMAKE_CXX_COMPILER")
  endif()
  list(JOIN languages "," languages)
  _wavefit_choose_codegen("${compiler}" "${ARG_CODEGEN}")
  _wavefit_make_flags()
  _wavefit_depend_on_tools(${target})

  if(codegen STREQUAL "clang")
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:${languages}>:${plugin_flags}>")
    _wavefit_defer(_wavefit_finish_enable ${target})
  else()
    list(APPEND limits "--cache-dir=${CMAKE_BINARY_DIR}/wavefit-cache")
  endif()

  set(words "\"-B${WAVEFIT_HOOK_DIR}\"")
  foreach(flag IN LISTS limits ARG_LINK_OPTIONS)
    string(APPEND words " -Xoffload-linker \"${flag}\"")
  endforeach()
  # The device code of a static library is linked by whatever uses it.
  get_target_property(type ${target} TYPE)
  set(scope PRIVATE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set(scope INTERFACE)
  endif()
  target_link_options(${target} ${scope}
    "$<BUILD_INTERFACE:$<$<LINK_LANGUAGE:${languages}>:SHELL:--start-no-unused-arguments ${words} --end-no-unused-arguments>>")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${WAVEFIT_PROGRAM}")
endfunction()

cmake_policy(POP)
