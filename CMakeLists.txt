cmake_minimum_required(VERSION 3.25)
project(dagsel VERSION 0.1.0 LANGUAGES C CXX)

option(DAGSEL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DAGSEL_BUILD_PROVER "Build dag-prove, which needs Z3" ${DAGSEL_BUILD_TESTS})
option(DAGSEL_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
set(DAGSEL_REGISTER_UNITS 64 CACHE STRING
  "How many registers that do not overlap a target may have: 64, 128, 192 or 256")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(DAGSEL_CCACHE ccache)
if(DAGSEL_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With relative paths, checkouts in different places share their results.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${DAGSEL_CCACHE})
endif()

# LLVM's package matches only one version exactly, so the range is tested here.
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22 /usr/lib/llvm-19)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "dagsel needs LLVM 19 or later, not ${LLVM_VERSION}; set LLVM_DIR")
endif()
find_package(Boost REQUIRED)
include(cmake/Dagsel.cmake)

add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(targets)
include(cmake/Package.cmake)

if(DAGSEL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(test)
endif()
