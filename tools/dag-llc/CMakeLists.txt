dagsel_add_tool(dag-llc dagselJIT dagselToolCommon)
target_compile_definitions(dag-llc PRIVATE DAGSEL_VERSION="${PROJECT_VERSION}")
