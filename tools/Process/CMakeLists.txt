# What every tool needs, even those that run before the compiler is built.
dagsel_add_library(dagselToolProcess)
target_include_directories(dagselToolProcess PUBLIC ${PROJECT_SOURCE_DIR}/tools)
