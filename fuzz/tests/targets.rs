//! Each target on its seeds, on a few random inputs, and on the inputs that it once failed on.

use jz_fuzz::{Target, text_of_test};
use std::fs;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn check(name: &str, random_inputs: u64) {
    let target = Target::named(name).unwrap();
    let seeds = fs::read_to_string(format!("{ROOT}/seeds/{name}.txt")).unwrap_or_default();
    let random = (0..random_inputs).map(|seed| (target.decode)(&jz_bootstrap::seeded_bytes(seed, 1 + seed % 128)));
    let findings = fs::read_dir(format!("{ROOT}/findings")).unwrap().map(Result::unwrap);
    let findings = findings.filter(|file| file.file_name().to_string_lossy().starts_with(name));
    let findings = findings.map(|file| text_of_test(&fs::read_to_string(file.path()).unwrap()).unwrap());
    for text in seeds.lines().map(String::from).chain(random).chain(findings) {
        target.check(&text).unwrap_or_else(|cause| panic!("{}", target.as_test(&text, &cause)));
    }
}

#[test]
fn source() {
    check("source", 20);
}

#[test]
fn codec() {
    check("codec", 300);
}

#[test]
fn regexp() {
    check("regexp", 0);
}

#[test]
fn json() {
    check("json", 0);
}

#[test]
fn artifact() {
    check("artifact", 300);
}
