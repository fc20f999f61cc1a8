//! All targets in one program, which `npm run fuzz` builds with libFuzzer and runs.

#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(init: jz_fuzz::guided::start(), |bytes: &[u8]| jz_fuzz::guided::run(bytes));

#[cfg(not(fuzzing))]
fn main() {
    panic!("this was built without libFuzzer; use `npm run fuzz`");
}
