dagsel_add_subdirectories()

string(TOUPPER "${CMAKE_BUILD_TYPE}" BUILD_TYPE)
set(BUILD_TYPE_FLAGS ${CMAKE_CXX_FLAGS_${BUILD_TYPE}})
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# scripts/prove runs the proofs and the long random runs, and scripts/test the rest.
set(SLOW ":: (Prove/|Refine/|Fuzz/|Properties/graphs)")
set(LIT ${LLVM_TOOLS_BINARY_DIR}/lit --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME lit COMMAND ${LIT} --filter-out ${SLOW})
add_test(NAME lit-slow COMMAND ${LIT} --filter ${SLOW})
set_tests_properties(lit-slow PROPERTIES LABELS slow)
