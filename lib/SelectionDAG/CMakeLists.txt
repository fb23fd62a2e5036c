dagsel_add_engine_library(dagselSelectionDAG dagselDebugInfo dagselModule)
dagsel_tablegen(dagselSelectionDAG Rules/Rules.td Rules.inc -gen-folds)
