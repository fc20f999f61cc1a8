// What the ports share. They store `f32` and compute in `f64`, as the checksums require.

export type Floats = StaticArray<f32>;
export type Bytes = StaticArray<u8>;

@inline export function lcg(seed: u32): u32 {
  return seed * 1664525 + 1013904223;
}

@inline export function xorshift(state: u32): u32 {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^ (state << 5);
}

/** Halves go up, as in JavaScript. */
@inline export function round(x: f64): f64 {
  return floor(x + 0.5);
}

@inline export function clampByte(x: f64): u8 {
  return u8(min(255, max(0, i32(nearest(x)))));
}
