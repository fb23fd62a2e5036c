dagsel_add_tool(dag-dump dagselEvaluate dagselToolCommon dagselView)
target_compile_definitions(dag-dump PRIVATE DAGSEL_VERSION="${PROJECT_VERSION}")
