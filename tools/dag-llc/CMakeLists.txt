dagsel_add_tool(dag-llc dagselCompiler dagselInspect dagselToolCommon)
target_compile_definitions(dag-llc PRIVATE DAGSEL_VERSION="${PROJECT_VERSION}")
