/* One segment, which can be both written and run. See Stage.h. */
ENTRY(_start)
SECTIONS {
  . = 0x10000C00;
  .stage : { *(.stage) }
}
