// Sets up malloc for a program that builds one large structure and then ends.
#pragma once

namespace dagsel {

/// Keeps freed memory in the process, so that no page is faulted in twice.
void prepareHeap();

} // namespace dagsel
