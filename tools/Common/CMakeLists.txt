dagsel_add_library(dagselToolCommon dagselLLVMImport dagselCompiler)
target_include_directories(dagselToolCommon PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_compile_definitions(dagselToolCommon PRIVATE DAGSEL_HOST_TRIPLE="${LLVM_HOST_TRIPLE}")
