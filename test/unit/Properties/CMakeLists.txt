add_library(dagselProperties STATIC
  Case.cpp Properties.cpp Random.cpp RandomFunction.cpp RandomProgram.cpp
  RandomTarget.cpp)
target_include_directories(dagselProperties PUBLIC . ${DAGSEL_INTERNAL_INCLUDES})
target_link_libraries(dagselProperties
  PUBLIC dagselCompiler dagselEvaluate PRIVATE dagselOptions)

# The lit tests of test/Properties run it.
add_executable(dag-properties Main.cpp)
target_link_libraries(dag-properties PRIVATE dagselProperties dagselToolCommon dagselOptions)
set_target_properties(dag-properties PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)

foreach(NAME IN ITEMS dagselProperties dag-properties)
  target_compile_options(${NAME} PRIVATE -O0)
endforeach()
