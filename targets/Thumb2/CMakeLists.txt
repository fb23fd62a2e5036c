dagsel_add_library(dagselThumb2 dagselSelectionDAG dagselMachine LLVMTargetParser)

dagsel_tablegen(dagselThumb2 Thumb2.td Thumb2GenEnums.inc -gen-enums)
dagsel_tablegen(dagselThumb2 Thumb2.td Thumb2GenLowering.inc -gen-lowering)
dagsel_tablegen(dagselThumb2 Thumb2.td Thumb2GenDescriptors.inc -gen-descriptors)
dagsel_tablegen(dagselThumb2 Thumb2.td Thumb2GenMatcher.inc -gen-matcher)
dagsel_tablegen(dagselThumb2 Thumb2.td Thumb2GenEncoder.inc -gen-encoder)
dagsel_tablegen(dagselThumb2 Thumb2.td Thumb2GenAsmPrinter.inc -gen-asm-printer)
