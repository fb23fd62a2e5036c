# What other projects see: dagsel::NAME for each library dagselNAME, whether they
# fetch this project or find it installed.

include(CMakePackageConfigHelpers)

get_property(ENGINE GLOBAL PROPERTY DAGSEL_LIBRARIES)
set(C_API dagselC dagselCIR)
list(REMOVE_ITEM ENGINE ${C_API} dagselCObjects dagselPatterns dagselProve
  dagselToolCommon dagselToolProcess)
set(TOOLS dag-dump dag-llc dag-tblgen)
if(TARGET dag-prove)
  list(APPEND TOOLS dag-prove)
endif()

foreach(LIBRARY IN LISTS ENGINE C_API ITEMS dagselCompiler dagselHeaders)
  string(REGEX REPLACE ^dagsel "" NAME ${LIBRARY})
  add_library(dagsel::${NAME} ALIAS ${LIBRARY})
  set_target_properties(${LIBRARY} PROPERTIES EXPORT_NAME ${NAME})
endforeach()
foreach(TOOL IN LISTS TOOLS)
  add_executable(dagsel::${TOOL} ALIAS ${TOOL})
endforeach()

option(DAGSEL_INSTALL "Add the rules that install and pack dagsel" ${PROJECT_IS_TOP_LEVEL})
if(NOT DAGSEL_INSTALL)
  return()
endif()

set(PACKAGE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/dagsel)
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
# What dag-prove reads, and what an extension of a target is compiled with.
set(DATA_DIR ${CMAKE_INSTALL_DATADIR}/dagsel)
set(TARGETS_DIR ${DATA_DIR}/targets)
install(DIRECTORY targets/ DESTINATION ${TARGETS_DIR} PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY lib/SelectionDAG/Rules DESTINATION ${DATA_DIR} FILES_MATCHING PATTERN *.td)
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/dagsel-rustc TYPE BIN)
install(TARGETS ${C_API} EXPORT dagselC INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${ENGINE} ${TOOLS} dagselCompiler dagselHeaders dagselOptions
  EXPORT dagselEngine INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET dagsel-clang)
  install(TARGETS dagsel-clang LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
install(EXPORT dagselC NAMESPACE dagsel:: DESTINATION ${PACKAGE_DIR})
install(EXPORT dagselEngine NAMESPACE dagsel:: DESTINATION ${PACKAGE_DIR})

configure_package_config_file(cmake/dagselConfig.cmake.in package/dagselConfig.cmake
  INSTALL_DESTINATION ${PACKAGE_DIR} PATH_VARS CMAKE_INSTALL_INCLUDEDIR TARGETS_DIR)
write_basic_package_version_file(package/dagselConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES cmake/DagselExtension.cmake cmake/DagselTableGen.cmake
  ${PROJECT_BINARY_DIR}/package/dagselConfig.cmake
  ${PROJECT_BINARY_DIR}/package/dagselConfigVersion.cmake
  DESTINATION ${PACKAGE_DIR})

# The paths are relative to the .pc file, so the installed tree may be moved.
function(dagsel_install_pkg_config NAME DESCRIPTION LIBS)
  file(RELATIVE_PATH TO_INCLUDES
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/dagsel.pc.in package/${NAME}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${NAME}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
dagsel_install_pkg_config(dagsel-c "The C API of dagsel" -ldagsel-c)
dagsel_install_pkg_config(dagsel-c-ir "The C API of dagsel, with LLVM IR" -ldagsel-c-ir)
list(JOIN ENGINE " -l" ARCHIVES)
dagsel_install_pkg_config(dagsel "The builder and the JIT of dagsel, for C++20"
  "-Wl,--start-group -l${ARCHIVES} -Wl,--end-group -L${LLVM_LIBRARY_DIR} \
-lLLVMTargetParser -lLLVMSupport -lLLVMDemangle")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A small and fast code generator, with a JIT")
set(CPACK_PACKAGE_CONTACT "The dagsel project")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only the C++ libraries need these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-${LLVM_VERSION_MAJOR}-dev, libboost-container-dev")
include(CPack)
