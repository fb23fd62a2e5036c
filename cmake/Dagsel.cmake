# How the project's libraries and tools are declared.

# Where the headers are that are not installed. Targets and examples go without.
set(DAGSEL_INTERNAL_INCLUDES ${PROJECT_SOURCE_DIR}/lib/include ${PROJECT_SOURCE_DIR}/lib)

# What every file is compiled with.
add_library(dagselOptions INTERFACE)
target_compile_options(dagselOptions INTERFACE
  -Wall -Wextra $<$<BOOL:${DAGSEL_WARNINGS_AS_ERRORS}>:-Werror>)

# In a unity build, g++ takes each source for a header that others may include.
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(dagselOptions INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()

add_library(dagselHeaders INTERFACE)
target_include_directories(dagselHeaders INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(dagselHeaders INTERFACE cxx_std_20)
target_compile_definitions(dagselHeaders INTERFACE DAGSEL_REGISTER_UNITS=${DAGSEL_REGISTER_UNITS})
target_include_directories(dagselHeaders SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(dagselHeaders INTERFACE Boost::headers LLVMSupport)

# Sets VARIABLE to the C++ files in and below the current folder.
macro(dagsel_glob_sources VARIABLE)
  file(GLOB_RECURSE ${VARIABLE} CONFIGURE_DEPENDS *.cpp)
endmacro()

# The libraries also go into shared ones, which are to export nothing of theirs.
function(dagsel_set_up_library NAME)
  set_target_properties(${NAME} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  set_property(GLOBAL APPEND PROPERTY DAGSEL_LIBRARIES ${NAME})
endfunction()

# dagsel_add_library(NAME [DEPENDENCY...]) builds the current folder.
function(dagsel_add_library NAME)
  dagsel_glob_sources(SOURCES)
  add_library(${NAME} STATIC ${SOURCES})
  target_compile_options(${NAME} PRIVATE -fno-exceptions)
  dagsel_set_up_library(${NAME})
  target_include_directories(${NAME} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${NAME} PUBLIC dagselHeaders ${ARGN} PRIVATE dagselOptions)
endfunction()

# The same for a library under lib/, which may include internal headers.
function(dagsel_add_engine_library NAME)
  dagsel_add_library(${NAME} ${ARGN})
  target_include_directories(${NAME} PRIVATE ${DAGSEL_INTERNAL_INCLUDES})
endfunction()

# dagsel_add_tool(NAME [DEPENDENCY...]) builds the current folder as a program.
function(dagsel_add_tool NAME)
  dagsel_glob_sources(SOURCES)
  add_executable(${NAME} ${SOURCES})
  target_include_directories(${NAME} PRIVATE ${DAGSEL_INTERNAL_INCLUDES})
  target_link_libraries(${NAME} PRIVATE dagselHeaders dagselOptions ${ARGN})
  # LLVM's archives name libraries, such as Z3, that take longer to load than a
  # small file takes to compile.
  target_link_options(${NAME} PRIVATE LINKER:--as-needed LINKER:--gc-sections)
endfunction()

set(DAGSEL_PACKAGE_VERSION ${PROJECT_VERSION} CACHE INTERNAL "")
set(DAGSEL_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/include CACHE INTERNAL "")
set(DAGSEL_TARGETS_DIR ${PROJECT_SOURCE_DIR}/targets CACHE INTERNAL "")
include(${CMAKE_CURRENT_LIST_DIR}/DagselTableGen.cmake)

# Tells a program that includes dag-prove/SourceTree.h where the descriptions are.
# The installed ones are found from its own folder, so the package may be moved.
include(GNUInstallDirs)
function(dagsel_locate_descriptions PROGRAM)
  file(RELATIVE_PATH DATA ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/dagsel)
  file(RELATIVE_PATH INCLUDES ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  target_compile_definitions(${PROGRAM} PRIVATE DAGSEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    DAGSEL_INSTALLED_DATA="${DATA}" DAGSEL_INSTALLED_INCLUDES="${INCLUDES}")
endfunction()

# Adds each folder below the current one that has a CMakeLists.txt.
function(dagsel_add_subdirectories)
  file(GLOB FOUND CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(LIST IN LISTS FOUND)
    cmake_path(GET LIST PARENT_PATH FOLDER)
    add_subdirectory(${FOLDER})
  endforeach()
endfunction()
