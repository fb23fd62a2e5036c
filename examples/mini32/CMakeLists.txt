# A target outside dagsel's tree. docs/writing-a-target.md walks through it.
cmake_minimum_required(VERSION 3.25)
project(mini32 LANGUAGES C CXX)

find_package(dagsel REQUIRED)

# Builds Mini32.so from Mini32.td, for `dag-llc -load`.
dagsel_add_target(Mini32)

add_executable(mini32-run Simulator.cpp)
target_compile_features(mini32-run PRIVATE cxx_std_20)
