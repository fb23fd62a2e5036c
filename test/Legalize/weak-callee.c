// Arm's linkers make a call of an absent weak function a no-op. Were it a jump,
// the next function would run.

// DEFINE: %{static} = -relocation-model=static -- -static
// RUN: %run %s -mtriple=aarch64-linux-gnu %{static}
// RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf %{static}

__attribute__((weak)) void absent(void);
volatile int Reached;

__attribute__((noinline)) void notify(void) { absent(); }
void next(void) { Reached = 1; }

int main(void) {
  notify();
  return Reached;
}
