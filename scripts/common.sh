# What the scripts in this folder share. They run from the project's root.
# shellcheck shell=bash

# Installs those of the given Debian packages that are missing.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
      grep -qx installed || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_build_tools() {
  install_packages g++ cmake ninja-build llvm-22-dev libboost-container-dev \
    libzstd-dev zlib1g-dev catch2 clang-22 libz3-dev
}

# Builds the given targets, or all, with the preset $PRESET.
build() {
  install_build_tools
  cmake --preset "$PRESET" --log-level=WARNING >/dev/null
  cmake --build --preset "$PRESET" --parallel "$(nproc)" --target "${@:-all}"
}

# Builds all, and runs the tests that the given options of CTest choose.
run_tests() {
  install_packages python3 qemu-user libclang-rt-22-dev lld-22 \
    {gcc,picolibc}-{arm-none-eabi,riscv64-unknown-elf} qemu-system-arm \
    g++-{arm-linux-gnueabihf,aarch64-linux-gnu,riscv64-linux-gnu} \
    gcc-mips-linux-gnu libc6-dev-{armhf,arm64,mips,riscv64}-cross
  build all
  ctest --preset "$PRESET" --parallel "$(nproc)" "$@"
}

# Prints the comment at the top of the script that is running.
usage() {
  sed -n '2,/^[^#]/s/^# \?//p' "scripts/${0##*/}"
}

PRESET=${PRESET:-release}
PATH=$PWD/build/$PRESET/bin:/usr/lib/llvm-22/bin:$PATH
