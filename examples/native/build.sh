#!/bin/sh
# Builds ./lowpass, an executable with no WebAssembly engine in it. It needs jz, wabt (tested with 1.0.39), and a C compiler.
set -eu
here=$(dirname "$0")
wabt=$(dirname "$(command -v wasm2c)")/..
runtime=$wabt/share/wabt/wasm2c

jz "$here/lowpass.js" --host native -o lowpass.wasm
wasm2c lowpass.wasm -o lowpass.c
# Fusing a multiplication with an addition would change JavaScript's results.
cc ${CFLAGS:--O2} -ffp-contract=off -fno-optimize-sibling-calls -I. -I"$wabt/include" -I"$runtime" \
  "$here/main.c" lowpass.c "$runtime"/*.c -lm -o lowpass
