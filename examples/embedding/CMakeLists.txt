# A project of its own. It uses an installed dagsel or, given DAGSEL_URL, fetches
# one with git.
cmake_minimum_required(VERSION 3.25)
project(dagsel-examples LANGUAGES C CXX)

if(DAGSEL_URL)
  include(FetchContent)
  FetchContent_Declare(dagsel GIT_REPOSITORY ${DAGSEL_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(dagsel)
elseif(NOT TARGET dagsel::Embed)
  find_package(dagsel REQUIRED)
endif()

add_executable(factorial Factorial.cpp)
target_link_libraries(factorial PRIVATE dagsel::Embed)

add_executable(tiny Tiny.cpp)
target_link_libraries(tiny PRIVATE dagsel::Embed)

add_executable(print-selected PrintSelected.cpp)
target_link_libraries(print-selected PRIVATE dagsel::Embed)

add_executable(query query.c)
target_link_libraries(query PRIVATE dagsel::C)
