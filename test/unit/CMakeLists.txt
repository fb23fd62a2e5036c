find_package(Catch2 REQUIRED)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(dagselTestMain STATIC Main.cpp)
  target_compile_options(dagselTestMain PRIVATE -O0)
  target_link_libraries(dagselTestMain PUBLIC Catch2::Catch2)
else()
  add_library(dagselTestMain ALIAS Catch2::Catch2WithMain)
endif()

add_custom_target(unit-tests)

# dagsel_add_unit_tests(NAME [DEPENDENCY...]) builds the current folder as one
# test program. Optimizing test code would cost more time than it saves.
function(dagsel_add_unit_tests NAME)
  dagsel_add_tool(${NAME} dagselTestMain ${ARGN})
  target_compile_options(${NAME} PRIVATE -O0)
  target_include_directories(${NAME} PRIVATE
    ${PROJECT_SOURCE_DIR}/test/unit ${CMAKE_CURRENT_BINARY_DIR})
  # Tests of different toy targets use the same names, so they stay apart.
  set_target_properties(${NAME} PROPERTIES UNITY_BUILD OFF
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
  add_test(NAME ${NAME} COMMAND ${NAME})
  set_tests_properties(${NAME} PROPERTIES LABELS unit)
  add_dependencies(unit-tests ${NAME})
endfunction()

dagsel_add_subdirectories()
