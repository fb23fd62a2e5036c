dagsel_add_tool(write-instructions dagselEmit dagselTargets
  dagselAArch64 dagselRISCV dagselThumb2 dagselX86)
target_include_directories(write-instructions PRIVATE
  ${PROJECT_SOURCE_DIR}/targets
  ${PROJECT_BINARY_DIR}/targets/AArch64 ${PROJECT_BINARY_DIR}/targets/RISCV
  ${PROJECT_BINARY_DIR}/targets/Thumb2 ${PROJECT_BINARY_DIR}/targets/X86)
target_compile_options(write-instructions PRIVATE -O0)
# The targets give the same names to different instructions.
set_target_properties(write-instructions PROPERTIES UNITY_BUILD OFF
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
