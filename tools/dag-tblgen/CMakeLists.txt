dagsel_add_tool(dag-tblgen dagselPatterns)
