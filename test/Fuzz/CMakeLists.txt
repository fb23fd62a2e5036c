# Every preset links the fuzzers, but only `fuzz` gives them coverage to go by.
find_library(DAGSEL_LIBFUZZER clang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}
  HINTS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib/linux)
if(NOT DAGSEL_LIBFUZZER)
  return()
endif()

add_custom_target(fuzzers)
function(dagsel_add_fuzzer NAME SOURCE)
  add_executable(${NAME} ${SOURCE})
  target_include_directories(${NAME} PRIVATE ${DAGSEL_INTERNAL_INCLUDES})
  target_link_libraries(${NAME} PRIVATE dagselOptions ${ARGN} ${DAGSEL_LIBFUZZER})
  set_target_properties(${NAME} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
  add_dependencies(fuzzers ${NAME})
endfunction()

dagsel_add_fuzzer(fuzz-text FuzzText.cpp dagselCompiler)
dagsel_add_fuzzer(fuzz-builder FuzzBuilder.cpp dagselCObjects dagselEmbed)
dagsel_add_fuzzer(fuzz-functions FuzzFunctions.cpp dagselProperties dagselJIT)
# The JIT finds the library calls of compiled code in the process.
target_link_options(fuzz-functions PRIVATE LINKER:--no-as-needed)
target_link_libraries(fuzz-functions PRIVATE m gcc_s)
