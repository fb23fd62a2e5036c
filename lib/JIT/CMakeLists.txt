dagsel_add_engine_library(dagselJIT dagselPipeline ${CMAKE_DL_LIBS})
