# Each folder NAME makes a library dagselNAME.
file(GLOB ALL RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM ALL REPLACE /.* "")
set(DAGSEL_TARGETS all CACHE STRING "The targets to build: all, or a list of those in targets/")
set(CHOSEN ${DAGSEL_TARGETS})
if(CHOSEN STREQUAL all)
  set(CHOSEN ${ALL})
endif()
list(REMOVE_DUPLICATES CHOSEN)
list(SORT CHOSEN)

add_library(dagselTargets STATIC Targets.cpp)
dagsel_set_up_library(dagselTargets)
target_link_libraries(dagselTargets PUBLIC dagselHeaders PRIVATE dagselOptions)

# dagsel_assemble_as(NAME) says what LLVM's MC calls a target.
function(dagsel_assemble_as NAME)
  if(TARGET LLVM${NAME}AsmParser)
    target_link_libraries(dagselAssembler PRIVATE LLVM${NAME}AsmParser LLVM${NAME}Desc LLVM${NAME}Info)
    set_property(GLOBAL APPEND_STRING PROPERTY DAGSEL_MC_TARGETS "DAGSEL_MC_TARGET(${NAME})\n")
  endif()
endfunction()

foreach(NAME IN LISTS CHOSEN)
  if(NOT NAME IN_LIST ALL)
    message(FATAL_ERROR "DAGSEL_TARGETS has '${NAME}', which is none of ${ALL}")
  endif()
  add_subdirectory(${NAME})
  target_link_libraries(dagselTargets PRIVATE dagsel${NAME})
  string(TOUPPER ${NAME} MACRO)
  target_compile_definitions(dagselTargets PRIVATE DAGSEL_HAS_${MACRO})
endforeach()
target_link_libraries(dagselTargets PRIVATE LLVMTargetParser)
get_property(MC_TARGETS GLOBAL PROPERTY DAGSEL_MC_TARGETS)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/Assembler/MCTargets.def CONTENT "${MC_TARGETS}")

# What clients link: the pipeline, with the targets that its options default to.
add_library(dagselCompiler INTERFACE)
target_link_libraries(dagselCompiler INTERFACE dagselPipeline dagselTargets)

if(DAGSEL_BUILD_TESTS AND NOT CHOSEN STREQUAL ALL)
  message(FATAL_ERROR "The tests need all targets; set DAGSEL_BUILD_TESTS to OFF")
endif()
