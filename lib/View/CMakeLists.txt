dagsel_add_engine_library(dagselView dagselCompiler dagselLLVMImport)

# The page's files become one string literal. A script may use those before it.
foreach(NAME page.html page.css dom.js trail.js layers.js viewport.js blockgraph.js
             flowmap.js column.js answer.js search.js functions.js workspace.js page.js)
  cmake_path(GET NAME EXTENSION ENDING)
  file(READ Page/${NAME} TEXT)
  string(APPEND PAGE${ENDING} "${TEXT}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Page/${NAME})
endforeach()
string(CONFIGURE "${PAGE.html}" PAGE @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@PAGE@)page\"\n" @ONLY)
