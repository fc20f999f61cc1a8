#!/bin/sh
# Cargo's RUSTC_WORKSPACE_WRAPPER, under the name `guided` or `covered`. Cargo keeps what each name builds apart, and
# shares the dependencies with every other build.

sancov='-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 -Cllvm-args=-sanitizer-coverage-pc-table
  -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Coverflow-checks'

case "${0##*/} $CARGO_CRATE_NAME" in
  'guided libfuzzer')
    exec "$@" --cfg fuzzing --extern "libfuzzer_sys=$JZ_LIBFUZZER" -L "dependency=${JZ_LIBFUZZER%/*}" ;;
  'guided jz' | 'guided jz_ir' | 'guided jz_frontend' | 'guided jz_eval' | 'guided jz_infer' | 'guided jz_opt' | 'guided jz_wasm' | 'guided jz_run')
    exec "$@" $sancov ;;
  'covered jz_infer' | 'covered jz_opt' | 'covered jz_wasm' | 'covered campaign')
    exec "$@" -Cinstrument-coverage ;;
  *)
    exec "$@" ;;
esac
