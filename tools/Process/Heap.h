// How the tools set up malloc, and what they do when it has no more to give.
#pragma once

namespace dagsel {

/// For a program that builds one large structure and then ends. Keeps freed
/// memory in the process, so that no page is faulted in twice.
void prepareHeap();

/// From now on, a failed allocation ends the process with a message from `Tool`
/// and exit status 1. Another new-handler takes over LLVM's failures as well.
void exitWhenOutOfMemory(const char *Tool);
/// Lets `new` throw again, for a program that runs within this one.
void throwWhenOutOfMemory();

} // namespace dagsel
