# The script starts once or twice for each crate, and a version manager's python3 may take longer than a small crate.
set(INTERPRETER "/usr/bin/env python3")
if(EXISTS /usr/bin/python3)
  set(INTERPRETER "/usr/bin/python3 -IS")
endif()
configure_file(dagsel_rustc.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/dagsel-rustc @ONLY)
