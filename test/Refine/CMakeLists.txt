if(DAGSEL_BUILD_PROVER)
  dagsel_add_tool(prove-graphs dagselProve dagselProperties)
  target_include_directories(prove-graphs PRIVATE ${PROJECT_SOURCE_DIR}/tools)
  dagsel_locate_descriptions(prove-graphs)
  target_compile_options(prove-graphs PRIVATE -fno-exceptions -Og)
  set_target_properties(prove-graphs PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
endif()
