dagsel_add_tool(builder-example dagselCompiler)
set_target_properties(builder-example PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
