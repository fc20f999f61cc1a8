//! Any text compiles or is refused with a diagnostic: the compiler never panics, and its IR is always valid.

#![no_main]

use jz::{Options, Settings};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let options = Options { settings: Settings { verify: true, ..Settings::default() }, ..Options::default() };
    if let Err(failure) = jz::compile_source(text, &options) {
        assert!(failure.messages.iter().all(|message| message.code != "internal"), "{failure}");
    }
});
