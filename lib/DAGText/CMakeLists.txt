dagsel_add_engine_library(dagselDAGText dagselSelectionDAG)
# Messages need the writer, which should not bring the reader into a program.
set_source_files_properties(TextWriter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
