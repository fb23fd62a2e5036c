# Runs dag-tblgen, in this project and in those that use its package.

# dagsel_tablegen(LIBRARY INPUT.td OUTPUT.inc FLAG...) runs dag-tblgen before
# LIBRARY is compiled. The output stays in the build tree.
function(dagsel_tablegen LIBRARY INPUT OUTPUT)
  set(GENERATED ${CMAKE_CURRENT_BINARY_DIR}/${OUTPUT})
  add_custom_command(
    OUTPUT ${GENERATED}
    COMMAND dagsel::dag-tblgen ${ARGN} -I ${DAGSEL_INCLUDE_DIR}
            -I ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${INPUT}
            -o ${GENERATED} -d ${GENERATED}.d --write-if-changed
    DEPENDS dagsel::dag-tblgen ${INPUT}
    DEPFILE ${GENERATED}.d
    COMMENT "Generating ${OUTPUT}")
  target_sources(${LIBRARY} PRIVATE ${GENERATED})
endfunction()

# Sets VARIABLE to the option that generates PART: -gen-asm-printer for AsmPrinter.
function(dagsel_get_generator VARIABLE PART)
  string(REGEX REPLACE "([A-Z])" "-\\1" WORDS ${PART})
  string(TOLOWER ${WORDS} WORDS)
  set(${VARIABLE} -gen${WORDS} PARENT_SCOPE)
endfunction()

# dagsel_describe_target(LIBRARY NAME) generates NAMEGen*.inc from NAME.td, which
# includes LoadStore.td.
function(dagsel_describe_target LIBRARY NAME)
  foreach(PART IN ITEMS Enums Lowering Descriptors Matcher Encoder AsmPrinter LoadStore)
    dagsel_get_generator(FLAG ${PART})
    dagsel_tablegen(${LIBRARY} ${NAME}.td ${NAME}Gen${PART}.inc ${FLAG})
  endforeach()
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/DagselExtension.cmake)

# dagsel_add_target(NAME [EXTENDS BASE] SOURCE...) builds NAME.so, for
# `dag-llc -load`, from NAME.td and the sources, if it needs any.
function(dagsel_add_target NAME)
  cmake_parse_arguments(PARSE_ARGV 1 GIVEN "" EXTENDS "")
  add_library(${NAME} MODULE ${GIVEN_UNPARSED_ARGUMENTS})
  if(EXTENDS IN_LIST ARGN)
    dagsel_extend_target(${NAME} "${GIVEN_EXTENDS}" ${GIVEN_UNPARSED_ARGUMENTS})
  else()
    if(NOT GIVEN_UNPARSED_ARGUMENTS)
      file(CONFIGURE OUTPUT ${NAME}Gen.cpp
        CONTENT "#include \"${NAME}GenTarget.inc\"\nDAGSEL_DESCRIBED_TARGET();\n")
      target_sources(${NAME} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${NAME}Gen.cpp)
    endif()
    dagsel_tablegen(${NAME} ${NAME}.td ${NAME}GenTarget.inc -gen-target)
    dagsel_describe_target(${NAME} ${NAME})
  endif()
  set_target_properties(${NAME} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
  target_compile_features(${NAME} PRIVATE cxx_std_20)
  target_compile_definitions(${NAME} PRIVATE DAGSEL_VERSION="${DAGSEL_PACKAGE_VERSION}")
  target_include_directories(${NAME} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${NAME} PRIVATE dagsel::LoadStore)
  # It carries its own copy of what it uses, which must not meet the tool's.
  target_link_options(${NAME} PRIVATE
    LINKER:--exclude-libs,ALL LINKER:--no-undefined LINKER:--gc-sections LINKER:--as-needed)
endfunction()
