dagsel_add_engine_library(dagselView dagselCompiler dagselLLVMImport)

# The page's three files become one string literal.
foreach(PART html css js)
  file(READ Page/page.${PART} PAGE_${PART})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Page/page.${PART})
endforeach()
string(CONFIGURE "${PAGE_html}" PAGE @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@PAGE@)page\"\n" @ONLY)
