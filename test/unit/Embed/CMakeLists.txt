dagsel_add_unit_tests(embed-tests dagselEmbed)
