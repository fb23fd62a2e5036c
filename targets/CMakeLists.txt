dagsel_add_subdirectories()
