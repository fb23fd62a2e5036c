// Sets up malloc for a program that builds one large structure and then ends.
#pragma once

namespace dagsel {

/// Keeps the heap in one piece, on huge pages where the system allows them.
/// Page faults and TLB misses would otherwise take a tenth of the time.
void prepareHeap();

} // namespace dagsel
