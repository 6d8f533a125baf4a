#!/bin/sh
# Runs the golden hash test on other builds and platforms.
#
#   release  this machine, optimised
#   wasm32   under Node.js, with simd128 as in the browser; needs the wasm32-unknown-unknown target
#   aarch64  under qemu; needs the aarch64-unknown-linux-gnu target, and Debian's qemu-user,
#            gcc-aarch64-linux-gnu and libc6-dev-arm64-cross
set -eu
cd "$(dirname "$0")/.."

golden() {
    cargo test --locked -p kickback-sim --test golden "$@"
}

export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="node tests/run-wasm.mjs"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"

[ $# -gt 0 ] || set -- release wasm32 aarch64
for platform in "$@"; do
    case $platform in
        release) golden --release ;;
        wasm32) golden --target wasm32-unknown-unknown ;;
        aarch64) golden --target aarch64-unknown-linux-gnu ;;
        *) echo "usage: $0 [release] [wasm32] [aarch64]" >&2; exit 2 ;;
    esac
done
