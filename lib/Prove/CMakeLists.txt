if(NOT DAGSEL_BUILD_PROVER)
  return()
endif()

find_library(DAGSEL_Z3_LIBRARY z3 REQUIRED)
find_path(DAGSEL_Z3_INCLUDE_DIR z3++.h REQUIRED)
dagsel_add_engine_library(dagselProve dagselPatterns dagselISel ${DAGSEL_Z3_LIBRARY})
target_include_directories(dagselProve SYSTEM PUBLIC ${DAGSEL_Z3_INCLUDE_DIR})
# The time goes to Z3, so optimizing would only slow the build.
target_compile_options(dagselProve PRIVATE -Og)
