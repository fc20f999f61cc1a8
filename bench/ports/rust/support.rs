//! The generators, hashes and roundings that the kernels share.

pub fn lcg(seed: &mut u32) -> u32 {
    *seed = seed.wrapping_mul(1664525).wrapping_add(1013904223);
    *seed
}

pub fn xorshift(state: &mut u32) -> u32 {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    *state
}

pub fn mix(hash: u32, value: u32) -> u32 {
    hash.wrapping_mul(31).wrapping_add(value)
}

pub fn mix_rounded(hash: u32, value: f64) -> u32 {
    mix(hash, round(value) as i32 as u32)
}

pub fn fnv(hash: u32, value: u32) -> u32 {
    (hash ^ value).wrapping_mul(16777619)
}

/// Halves go up, as in JavaScript.
pub fn round(x: f64) -> f64 {
    (x + 0.5).floor()
}

pub fn clamp_byte(x: f64) -> u8 {
    x.round_ties_even() as u8
}
