use crate::support::{fnv, round, xorshift};
use std::f64::consts::PI;

const PASSES: usize = 24;

fn fft(re: &mut [f32], im: &mut [f32], cos_table: &[f32], sin_table: &[f32]) {
    let size = re.len();
    let mut j = 0;
    for i in 1..size {
        let mut bit = size >> 1;
        while j & bit != 0 {
            j ^= bit;
            bit >>= 1;
        }
        j ^= bit;
        if i < j {
            re.swap(i, j);
            im.swap(i, j);
        }
    }
    let mut len = 2;
    while len <= size {
        let (half, step) = (len / 2, size / len);
        for (re, im) in re.chunks_exact_mut(len).zip(im.chunks_exact_mut(len)) {
            let (re_low, re_high) = re.split_at_mut(half);
            let (im_low, im_high) = im.split_at_mut(half);
            for j in 0..half {
                let (cos, sin) = (cos_table[j * step] as f64, sin_table[j * step] as f64);
                let tr = re_high[j] as f64 * cos + im_high[j] as f64 * sin;
                let ti = im_high[j] as f64 * cos - re_high[j] as f64 * sin;
                let (r, i) = (re_low[j] as f64, im_low[j] as f64);
                re_high[j] = (r - tr) as f32;
                im_high[j] = (i - ti) as f32;
                re_low[j] = (r + tr) as f32;
                im_low[j] = (i + ti) as f32;
            }
        }
        len *= 2;
    }
}

pub fn run(n: usize) -> u32 {
    let mut size = 16;
    while size * 16 < n {
        size *= 2;
    }
    let table = |wave: fn(f64) -> f64| -> Vec<f32> {
        (0..size / 2).map(|i| (round(wave(2.0 * PI * i as f64 / size as f64) * 1048576.0) / 1048576.0) as f32).collect()
    };
    let (cos_table, sin_table) = (table(f64::cos), table(f64::sin));
    let mut state = 88172645;
    let mut audio: Vec<f32> = (0..n).map(|_| (xorshift(&mut state) as i32 as f64 / 2147483648.0) as f32).collect();
    let mut im = vec![0.0; size];
    for pass in 0..PASSES {
        for re in audio[pass * 7..].chunks_exact_mut(size) {
            im.fill(0.0);
            fft(re, &mut im, &cos_table, &sin_table);
            for (k, (re, im)) in re.iter_mut().zip(&mut im).enumerate() {
                let gain = (1.02 - 0.1 * k.min(size - k) as f64 / size as f64) / size as f64;
                *re = (*re as f64 * gain) as f32;
                *im = (*im as f64 * gain) as f32;
            }
            fft(&mut im, re, &cos_table, &sin_table);
        }
    }
    audio.iter().fold(2166136261, |hash, &x| fnv(hash, round(x as f64 * 4096.0) as i32 as u32))
}
