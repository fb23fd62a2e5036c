dagsel_add_target(Duo Duo.cpp)
target_compile_options(Duo PRIVATE -O0)
target_link_libraries(Duo PRIVATE dagselOptions)
