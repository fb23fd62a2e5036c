dagsel_add_engine_library(dagselCompiler
  dagselSelectionDAG dagselISel dagselMachine dagselEmit dagselTargets)
target_compile_definitions(dagselCompiler PRIVATE
  DAGSEL_VERSION="${PROJECT_VERSION}" DAGSEL_HOST_TRIPLE="${LLVM_HOST_TRIPLE}")
