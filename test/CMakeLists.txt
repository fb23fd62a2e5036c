dagsel_add_subdirectories()

string(TOUPPER "${CMAKE_BUILD_TYPE}" BUILD_TYPE)
set(BUILD_TYPE_FLAGS ${CMAKE_CXX_FLAGS_${BUILD_TYPE}})
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit
  --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR})
