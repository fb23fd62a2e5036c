dagsel_add_library(dagselX86 dagselSelectionDAG dagselMachine LLVMTargetParser)

dagsel_tablegen(dagselX86 X86.td X86GenEnums.inc -gen-enums)
dagsel_tablegen(dagselX86 X86.td X86GenLowering.inc -gen-lowering)
dagsel_tablegen(dagselX86 X86.td X86GenDescriptors.inc -gen-descriptors)
dagsel_tablegen(dagselX86 X86.td X86GenMatcher.inc -gen-matcher)
dagsel_tablegen(dagselX86 X86.td X86GenEncoder.inc -gen-encoder)
dagsel_tablegen(dagselX86 X86.td X86GenAsmPrinter.inc -gen-asm-printer)
dagsel_assemble_as(X86)
