add_subdirectory(Inputs)
