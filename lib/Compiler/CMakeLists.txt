dagsel_add_engine_library(dagselPipeline dagselISel dagselEmit dagselOptimize)
target_compile_definitions(dagselPipeline PRIVATE
  DAGSEL_VERSION="${PROJECT_VERSION}" DAGSEL_HOST_TRIPLE="${LLVM_HOST_TRIPLE}")
