dagsel_add_unit_tests(ISelTests dagselISel)
dagsel_tablegen(ISelTests Toy.td ToyEnums.inc -gen-enums)
dagsel_tablegen(ISelTests Toy.td ToyDescriptors.inc -gen-descriptors)
dagsel_tablegen(ISelTests Toy.td ToyMatcher.inc -gen-matcher)
