dagsel_add_tool(dag-tblgen dagselPatterns dagselToolProcess)
target_compile_definitions(dag-tblgen PRIVATE DAGSEL_VERSION="${PROJECT_VERSION}")
