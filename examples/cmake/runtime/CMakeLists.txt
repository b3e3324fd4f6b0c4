add_library(mock_hip_headers INTERFACE)
target_include_directories(mock_hip_headers INTERFACE .)
target_compile_options(mock_hip_headers INTERFACE -nogpulib -nogpuinc)

add_library(mock_hip STATIC MockRuntime.cpp)
target_compile_features(mock_hip PRIVATE cxx_std_17)

# What hip::device gives its users.
list(TRANSFORM GPU_TARGETS PREPEND --offload-arch= OUTPUT_VARIABLE targets)
add_library(mock_hip_device INTERFACE)
target_compile_options(mock_hip_device INTERFACE -xhip ${targets})
target_link_options(mock_hip_device INTERFACE --hip-link -no-hip-rt ${targets})
target_link_libraries(mock_hip_device INTERFACE mock_hip_headers mock_hip)
