// RUN: %clang -g -gembed-source %s -o %t.bc
// RUN: not %llc %t.bc -o /dev/null 2>&1 | grep 'debug info with embedded source is not supported'
// RUN: %clang -g -DTAGGED %s -o %t.bc
// RUN: not %llc %t.bc -o /dev/null 2>&1 | grep 'debug info with BTF tags is not supported'

#ifdef TAGGED
__attribute__((btf_decl_tag("counter")))
#endif
int Count;
