# Adds an instruction to RISC-V. docs/extending-a-target.md walks through it.
cmake_minimum_required(VERSION 3.25)
project(acme LANGUAGES C CXX)

find_package(dagsel REQUIRED)
dagsel_add_target(Acme EXTENDS RISCV)
