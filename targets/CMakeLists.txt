dagsel_add_subdirectories()

add_library(dagselTargets STATIC Targets.cpp)
dagsel_set_up_library(dagselTargets)
target_link_libraries(dagselTargets
  PUBLIC dagselHeaders PRIVATE dagselOptions dagselX86 dagselRISCV
  dagselThumb2 LLVMTargetParser)
