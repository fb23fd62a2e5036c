dagsel_add_engine_library(dagselJIT dagselCompiler ${CMAKE_DL_LIBS})
