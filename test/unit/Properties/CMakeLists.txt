# The lit tests of test/Properties run it.
dagsel_add_tool(dag-properties dagselCompiler dagselEvaluate dagselInspect dagselToolCommon)
target_compile_options(dag-properties PRIVATE -O0)
set_target_properties(dag-properties PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
