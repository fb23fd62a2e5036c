/* Nothing is copied or cleared at reset, so the program sets its own variables. */
ENTRY(reset)
SECTIONS {
  .vectors Flash : { KEEP(*(.vectors)) }
  .text : { *(.text*) }
  .rodata : { *(.rodata*) }
  .ARM.exidx : { *(.ARM.exidx*) }
  .bss 0x20000000 : { *(.bss*) }
  StackTop = 0x20004000;
}
