dagsel_add_unit_tests(MachineTests dagselMachine)
dagsel_tablegen(MachineTests Described.td DescribedEnums.inc -gen-enums)
dagsel_tablegen(MachineTests Described.td DescribedTables.inc -gen-descriptors)
