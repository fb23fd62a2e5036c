# The peer, ORC, comes from LLVM's shared library, which is named first so that
# nothing is taken from its archives.
if(TARGET LLVM)
  add_executable(jit-latency EXCLUDE_FROM_ALL JITLatency.cpp)
  target_link_libraries(jit-latency PRIVATE LLVM dagselEmbed dagselOptions)
endif()

add_executable(jit-scale EXCLUDE_FROM_ALL JITScale.cpp)
target_link_libraries(jit-scale PRIVATE dagselEmbed dagselOptions)
