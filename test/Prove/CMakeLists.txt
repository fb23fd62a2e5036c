if(DAGSEL_BUILD_PROVER)
  dagsel_add_tool(run-semantics dagselProve dagselEmit dagselTargets)
  target_compile_options(run-semantics PRIVATE -fno-exceptions -Og)
  set_target_properties(run-semantics PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
endif()
