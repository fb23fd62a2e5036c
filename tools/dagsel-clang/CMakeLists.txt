# Earlier versions do not let a plugin generate the code.
if(LLVM_VERSION_MAJOR LESS 22 OR NOT TARGET LLVM)
  return()
endif()

add_library(dagsel-clang MODULE ClangOptions.cpp Plugin.cpp)
target_compile_definitions(dagsel-clang PRIVATE DAGSEL_VERSION="${PROJECT_VERSION}")
# It must share clang's LLVM. Coming first, that leaves nothing to be taken from
# the archives that the engine's libraries name.
target_link_libraries(dagsel-clang PRIVATE
  LLVM dagselCompiler dagselAssembler dagselLLVMImport dagselOptions)
target_link_options(dagsel-clang PRIVATE LINKER:--as-needed LINKER:--gc-sections)
set_target_properties(dagsel-clang PROPERTIES PREFIX "")
