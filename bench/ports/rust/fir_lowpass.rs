use crate::support::{lcg, mix_rounded, round};
use std::f64::consts::PI;

const PASSES: usize = 12;

fn design_lowpass(length: usize, cutoff: f64) -> Vec<f32> {
    let last = (length - 1) as f64;
    let tap = |i: usize| {
        let x = i as f64 - last / 2.0;
        let sinc = if x == 0.0 { 2.0 * cutoff } else { (2.0 * PI * cutoff * x).sin() / (PI * x) };
        let hamming = 0.54 - 0.46 * (2.0 * PI * i as f64 / last).cos();
        (round(sinc * hamming * 32768.0) / 32768.0) as f32
    };
    (0..length).map(tap).collect()
}

fn filter(input: &[f32], output: &mut [f32], taps: &[f32]) {
    for (i, out) in output.iter_mut().enumerate() {
        let products = taps.iter().zip(input[..=i].iter().rev()).map(|(&tap, &x)| tap as f64 * x as f64);
        *out = products.sum::<f64>() as f32;
    }
}

pub fn run(n: usize) -> u32 {
    let mut seed = 20231;
    let dry: Vec<f32> = (0..n).map(|_| (lcg(&mut seed) as f64 / 2147483648.0 - 1.0) as f32).collect();
    let taps = design_lowpass(95, 0.17);
    let mut signal = dry.clone();
    let mut wet = vec![0.0; n];
    for _ in 0..PASSES {
        filter(&signal, &mut wet, &taps);
        for ((out, &dry), &wet) in signal.iter_mut().zip(&dry).zip(&wet) {
            *out = (0.25 * dry as f64 + 0.9 * wet as f64) as f32;
        }
    }
    signal.iter().fold(0, |hash, &x| mix_rounded(hash, x as f64 * 32767.0))
}
