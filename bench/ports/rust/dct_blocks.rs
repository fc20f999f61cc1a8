use crate::support::{clamp_byte, lcg, mix, round};
use std::array::from_fn;
use std::f64::consts::{FRAC_1_SQRT_2, PI};

const PASSES: usize = 24;

type Block = [f32; 64];

fn cosine(u: usize, x: usize) -> f32 {
    let scale = if u == 0 { FRAC_1_SQRT_2 / 2.0 } else { 0.5 };
    (round(scale * (((2 * x + 1) * u) as f64 * PI / 16.0).cos() * 8192.0) / 8192.0) as f32
}

fn transform_rows(src: &Block, dst: &mut Block, basis: &Block) {
    for row in 0..8 {
        for u in 0..8 {
            dst[u * 8 + row] = (0..8).map(|x| src[row * 8 + x] as f64 * basis[u * 8 + x] as f64).sum::<f64>() as f32;
        }
    }
}

fn recompress(plane: &mut [u8], width: usize, shift: usize, quant: &[u8; 64], basis: &Block, inverse: &Block) -> u32 {
    let (mut block, mut tmp) = ([0.0; 64], [0.0; 64]);
    let mut non_zero = 0;
    for by in (shift..width - 7).step_by(8) {
        for bx in (shift..width - 7).step_by(8) {
            for (y, row) in block.chunks_exact_mut(8).enumerate() {
                for (value, &pixel) in row.iter_mut().zip(&plane[(by + y) * width + bx..][..8]) {
                    *value = pixel as f32 - 128.0;
                }
            }
            transform_rows(&block, &mut tmp, basis);
            transform_rows(&tmp, &mut block, basis);
            for (value, &step) in block.iter_mut().zip(quant) {
                let level = round(*value as f64 / step as f64);
                non_zero += u32::from(level != 0.0);
                *value = (level * step as f64) as f32;
            }
            transform_rows(&block, &mut tmp, inverse);
            transform_rows(&tmp, &mut block, inverse);
            for (y, row) in block.chunks_exact(8).enumerate() {
                for (&value, pixel) in row.iter().zip(&mut plane[(by + y) * width + bx..][..8]) {
                    *pixel = clamp_byte(value as f64 + 128.0);
                }
            }
        }
    }
    non_zero
}

pub fn run(n: usize) -> u32 {
    let basis: Block = from_fn(|i| cosine(i / 8, i % 8));
    let inverse = from_fn(|i| basis[i % 8 * 8 + i / 8]);
    let mut seed = 31337;
    let mut plane: Vec<u8> =
        (0..n * n).map(|i| clamp_byte((i % n * 128) as f64 / n as f64 + (lcg(&mut seed) >> 25) as f64)).collect();
    let quant = from_fn(|i| (4 + 3 * (i / 8 + i % 8)) as u8);
    let non_zero = (0..PASSES).map(|pass| recompress(&mut plane, n, pass % 8, &quant, &basis, &inverse)).sum();
    plane.iter().fold(non_zero, |hash, &pixel| mix(hash, pixel.into()))
}
