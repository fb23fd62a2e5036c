if(DAGSEL_BUILD_PROVER)
  dagsel_add_tool(dag-prove dagselProve dagselToolCommon dagselTargets)
  target_compile_definitions(dag-prove PRIVATE DAGSEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    DAGSEL_VERSION="${PROJECT_VERSION}")
endif()
