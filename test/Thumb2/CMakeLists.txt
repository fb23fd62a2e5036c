dagsel_add_tool(narrow-instructions dagselMachine dagselThumb2)
target_include_directories(narrow-instructions PRIVATE
  ${PROJECT_SOURCE_DIR}/targets ${PROJECT_BINARY_DIR}/targets/Thumb2)
target_compile_options(narrow-instructions PRIVATE -O0)
set_target_properties(narrow-instructions PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
