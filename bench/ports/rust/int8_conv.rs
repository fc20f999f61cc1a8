use crate::support::{fnv, round, xorshift};

const PASSES: i32 = 8;

fn conv2d(input: &[i8], output: &mut [i8], weights: &[i8], bias: &[i32], side: usize, zero_point: i32, scale: f64) {
    let channels = bias.len();
    for y in 0..side {
        for x in 0..side {
            for (oc, &bias) in bias.iter().enumerate() {
                let mut acc = bias;
                for ky in 0..3 {
                    let iy = (y + ky).wrapping_sub(1);
                    if iy >= side {
                        continue;
                    }
                    for kx in 0..3 {
                        let ix = (x + kx).wrapping_sub(1);
                        if ix >= side {
                            continue;
                        }
                        let pixel = &input[(iy * side + ix) * channels..][..channels];
                        let taps = &weights[((oc * 3 + ky) * 3 + kx) * channels..][..channels];
                        acc += pixel.iter().zip(taps).map(|(&v, &w)| (v as i32 - zero_point) * w as i32).sum::<i32>();
                    }
                }
                let at = (y * side + x) * channels + oc;
                output[at] = (round(acc as f64 * scale) as i32 + (input[at] >> 1) as i32).clamp(-128, 127) as i8;
            }
        }
    }
}

pub fn run(n: usize) -> u32 {
    let mut state = 0x9e3779b9;
    let mut next = || xorshift(&mut state) as i32;
    let channels = 8 * n.div_ceil(12);
    let mut input: Vec<i8> = (0..n * n * channels).map(|_| (next() >> 24) as i8).collect();
    let mut output = vec![0; input.len()];
    let weights: Vec<i8> = (0..channels * 9 * channels).map(|_| (next() >> 24) as i8).collect();
    let bias: Vec<i32> = (0..channels).map(|_| next() >> 20).collect();
    let scale = 1.0 / (250.0 * (channels as f64).sqrt());
    for layer in 0..PASSES {
        conv2d(&input, &mut output, &weights, &bias, n, layer % 5 - 2, scale);
        std::mem::swap(&mut input, &mut output);
    }
    input.iter().fold(0x811c9dc5, |hash, &value| fnv(hash, value as u8 as u32))
}
