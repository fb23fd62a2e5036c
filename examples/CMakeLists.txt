set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
add_link_options(LINKER:--as-needed LINKER:--gc-sections)
link_libraries(dagselOptions)

add_executable(builder-example Builder.cpp)
target_link_libraries(builder-example PRIVATE dagsel::Compiler)

add_subdirectory(embedding)
add_subdirectory(engine)
add_subdirectory(vm)
