# The graph, its folds and the matcher, under a back end that is not dagsel's.
# docs/engine.md walks through it.
cmake_minimum_required(VERSION 3.25)
project(calc LANGUAGES C CXX)

if(NOT TARGET dagsel::ISel)
  find_package(dagsel REQUIRED)
endif()

add_executable(calc Bytecode.cpp Main.cpp Translate.cpp)
dagsel_tablegen(calc Calc.td CalcGenEnums.inc -gen-enums)
dagsel_tablegen(calc Calc.td CalcGenDescriptors.inc -gen-descriptors)
dagsel_tablegen(calc Calc.td CalcGenLowering.inc -gen-lowering)
dagsel_tablegen(calc Calc.td CalcGenMatcher.inc -gen-matcher)
target_include_directories(calc PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(calc PRIVATE dagsel::ISel)
