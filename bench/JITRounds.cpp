// Prints the median microseconds from the first builder call to a callable
// pointer, optimized and not. embedding.py links it with two builds of dagsel.

#include "HashKernel.h"

using namespace bench;

int main() {
  Clock = CLOCK_MONOTONIC;
  for (bool Optimize : {true, false}) {
    embed::Builder B({.CPU = "native", .Optimize = Optimize});
    std::vector<double> Times;
    while (Times.size() != 400)
      Times.push_back(getTime(runDagsel(B, Times.size())));
    std::printf("%.2f\n", getMedian(Times));
  }
}
