use crate::support::{clamp_byte, fnv, xorshift};

const PASSES: usize = 12;

type Pixel = [u8; 4];

fn convolve<const SIDE: usize>(src: &[Pixel], dst: &mut [Pixel], width: usize, weights: &[[f32; SIDE]; SIDE]) {
    let height = src.len() / width;
    for y in 0..height {
        for x in 0..width {
            let mut sums = [0.0; 3];
            for (ky, row) in weights.iter().enumerate() {
                let sy = (y + ky).saturating_sub(SIDE / 2).min(height - 1);
                for (kx, &weight) in row.iter().enumerate() {
                    let sx = (x + kx).saturating_sub(SIDE / 2).min(width - 1);
                    for (sum, &channel) in sums.iter_mut().zip(&src[sy * width + sx]) {
                        *sum += channel as f64 * weight as f64;
                    }
                }
            }
            let [r, g, b] = sums.map(clamp_byte);
            dst[y * width + x] = [r, g, b, src[y * width + x][3]];
        }
    }
}

pub fn run(n: usize) -> u32 {
    let mut state = 2463534242;
    let mut image: Vec<Pixel> = (0..n * (n * 3 / 4)).map(|_| [(); 4].map(|()| xorshift(&mut state) as u8)).collect();
    let mut scratch = vec![[0; 4]; image.len()];
    let binomial = [1.0, 4.0, 6.0, 4.0, 1.0];
    let blur = binomial.map(|row| binomial.map(|column| row * column / 256.0));
    let sharpen = [[0.0, -0.8, 0.0], [-0.8, 4.2, -0.8], [0.0, -0.8, 0.0]];
    for _ in 0..PASSES {
        convolve(&image, &mut scratch, n, &blur);
        convolve(&scratch, &mut image, n, &sharpen);
    }
    image.as_flattened().iter().fold(0x811c9dc5, |hash, &byte| fnv(hash, byte.into()))
}
