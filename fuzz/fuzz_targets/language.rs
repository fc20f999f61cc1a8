//! Programs of the language dialect agree with QuickJS at every level.

#![no_main]

use jz_proptests::{Dialect, assert_agrees};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| assert_agrees(Dialect::Language, bytes));
