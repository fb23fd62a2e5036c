dagsel_add_subdirectories()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit
  --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR})
