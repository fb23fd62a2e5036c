dagsel_add_tool(dag-llc dagselJIT dagselAssembler dagselToolCommon)
# The assembler's tables hold many addresses, which a PIE would relocate at each start.
target_link_options(dag-llc PRIVATE -no-pie)
target_compile_definitions(dag-llc PRIVATE DAGSEL_VERSION="${PROJECT_VERSION}")
