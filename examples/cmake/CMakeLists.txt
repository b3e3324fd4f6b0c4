# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where wavefit is installed>
# cmake --build build && build/demo

cmake_minimum_required(VERSION 3.20)
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 amdclang++ clang++ REQUIRED)
endif()
project(WavefitExample LANGUAGES CXX)

set(GPU_TARGETS "gfx942;gfx1100" CACHE STRING "The GPUs to build for")
set(WAVEFIT_GIT_URL "" CACHE STRING "Build wavefit from here instead of finding it")
if(WAVEFIT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Wavefit GIT_REPOSITORY ${WAVEFIT_GIT_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(Wavefit)
else()
  find_package(Wavefit 0.1 REQUIRED)
endif()

# A stand-in for ROCm, so that this builds anywhere. With ROCm, link hip::device.
add_subdirectory(runtime)

# 1. A program with relocatable device code, some of it in a static library.
add_library(filters STATIC src/filters.cpp)
add_executable(demo src/main.cpp src/kernels.cpp)
target_link_libraries(filters PUBLIC mock_hip_device)
target_link_libraries(demo PRIVATE filters)
target_compile_options(filters PUBLIC -fgpu-rdc)
target_link_options(demo PRIVATE -fgpu-rdc)
wavefit_enable(filters MAX_WORKGROUP_SIZE 256)
wavefit_enable(demo MAX_WORKGROUP_SIZE 256)

# 2. Device code alone, for hipModuleLoad: image.<target>.hsaco and image.hipfb.
wavefit_add_code_object(image
  SOURCES src/kernels.cpp src/filters.cpp
  ARCHS ${GPU_TARGETS}
  MAX_WORKGROUP_SIZE 256)
target_link_libraries(image PRIVATE mock_hip_headers)
