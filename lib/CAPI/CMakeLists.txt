add_library(dagselCObjects OBJECT Builder.cpp DebugInfo.cpp JIT.cpp Runtime.cpp Translate.cpp)
dagsel_set_up_library(dagselCObjects)
target_compile_definitions(dagselCObjects PRIVATE DAGSEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(dagselCObjects PRIVATE dagselHeaders dagselOptions)

# dagsel_add_c_library(NAME FILE_NAME DEPENDENCY [SOURCE...])
function(dagsel_add_c_library NAME FILE_NAME DEPENDENCY)
  add_library(${NAME} SHARED $<TARGET_OBJECTS:dagselCObjects> ${ARGN})
  dagsel_set_up_library(${NAME})
  target_include_directories(${NAME} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${NAME} PRIVATE ${DEPENDENCY} dagselOptions)
  set(EXPORTS ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
  target_link_options(${NAME} PRIVATE LINKER:--version-script=${EXPORTS}
    LINKER:--as-needed LINKER:--gc-sections)
  set_target_properties(${NAME} PROPERTIES OUTPUT_NAME ${FILE_NAME}
    VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${EXPORTS})
endfunction()

dagsel_add_c_library(dagselC dagsel-c dagselEmbed)
dagsel_add_c_library(dagselCIR dagsel-c-ir dagselEmbedIR IR.cpp)
