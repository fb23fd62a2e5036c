# A real processor, outside dagsel's tree. See docs/writing-a-target.md.
cmake_minimum_required(VERSION 3.25)
project(mips32 LANGUAGES C CXX)

find_package(dagsel REQUIRED)
dagsel_add_target(Mips32)
