# The part of dagsel_add_target that extends a built-in target. New records
# renumber the opcodes, so that target's C++ is compiled again with the tables of
# the longer description.

# Generates, from NAME.td, each table of BASE that one of the files includes.
function(dagsel_generate_base_tables NAME BASE)
  set(PARTS)
  foreach(FILE IN LISTS ARGN)
    file(STRINGS ${FILE} LINES REGEX "^#include \"${BASE}Gen[A-Za-z]+[.]inc\"")
    list(TRANSFORM LINES REPLACE ".*${BASE}Gen([A-Za-z]+)[.]inc.*" "\\1")
    list(APPEND PARTS ${LINES})
  endforeach()
  list(REMOVE_DUPLICATES PARTS)
  # Two extensions of one target would give their tables the same names.
  set(TABLES ${NAME}Tables)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${TABLES})
  target_include_directories(${NAME} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${TABLES})
  foreach(PART IN LISTS PARTS)
    dagsel_get_generator(FLAG ${PART})
    dagsel_tablegen(${NAME} ${NAME}.td ${TABLES}/${BASE}Gen${PART}.inc
      ${FLAG} -I ${DAGSEL_TARGETS_DIR}/${BASE})
  endforeach()
endfunction()

function(dagsel_extend_target NAME BASE)
  set(FOLDER ${DAGSEL_TARGETS_DIR}/${BASE})
  if(NOT TARGET dagsel::${BASE} OR NOT EXISTS ${FOLDER}/${BASE}.td)
    message(FATAL_ERROR "${NAME} extends '${BASE}', but this dagsel has no such "
      "target. Give the name of a folder in ${DAGSEL_TARGETS_DIR} that it was built with.")
  endif()
  if(EXISTS ${FOLDER}/${NAME}.td)
    message(FATAL_ERROR "${BASE} has a ${NAME}.td of its own; give the extension another name")
  endif()

  file(GLOB SOURCES ${FOLDER}/*.cpp)
  file(GLOB HEADERS ${FOLDER}/*.h)
  dagsel_generate_base_tables(${NAME} ${BASE} ${SOURCES} ${HEADERS})
  list(APPEND SOURCES ${DAGSEL_TARGETS_DIR}/Targets.cpp ${DAGSEL_TARGETS_DIR}/Extension.cpp)

  # They make one unit, which compiles in a fraction of the time. The extension's
  # headers come first, since the tables call the functions that they declare.
  set(OWN_HEADERS ${ARGN})
  list(FILTER OWN_HEADERS INCLUDE REGEX "[.]h$")
  set(TEXT)
  foreach(FILE IN LISTS OWN_HEADERS SOURCES)
    cmake_path(ABSOLUTE_PATH FILE)
    string(APPEND TEXT "#include \"${FILE}\"\n")
  endforeach()
  set(UNIT ${CMAKE_CURRENT_BINARY_DIR}/${NAME}Tables/Unit.cpp)
  file(CONFIGURE OUTPUT ${UNIT} CONTENT "@TEXT@" @ONLY)
  target_sources(${NAME} PRIVATE ${UNIT})

  string(TOUPPER ${BASE} MACRO)
  target_compile_definitions(${NAME} PRIVATE
    DAGSEL_HAS_${MACRO} DAGSEL_BASE=${BASE} DAGSEL_BASE_HEADER="${BASE}.h")
  target_compile_options(${NAME} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_include_directories(${NAME} PRIVATE ${FOLDER})
  # For the libraries that it needs. The unit defines all that the archive does.
  target_link_libraries(${NAME} PRIVATE dagsel::${BASE})
endfunction()
