# A project of its own, which can use an installed dagsel.
cmake_minimum_required(VERSION 3.25)
project(dagsel-vm LANGUAGES C CXX)

if(NOT TARGET dagsel::Embed)
  find_package(dagsel REQUIRED)
endif()

add_executable(vm Heap.cpp Main.cpp Reader.cpp Translator.cpp)
target_link_libraries(vm PRIVATE dagsel::Embed)
