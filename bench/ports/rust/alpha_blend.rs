use crate::support::clamp_byte;

const FRAMES: u32 = 440;

type Pixel = [u8; 4];

fn draw_sprite(canvas: &mut [Pixel], width: i32, sprite: &[Pixel], size: i32, left: i32, top: i32, opacity: f64) {
    let (x0, x1) = (left.max(0), width.min(left + size));
    let count = (x1 - x0) as usize;
    for y in top.max(0)..width.min(top + size) {
        let from = &sprite[((y - top) * size + x0 - left) as usize..][..count];
        let onto = &mut canvas[(y * width + x0) as usize..][..count];
        for (src, dst) in from.iter().zip(onto) {
            let src_alpha = src[3] as f64 / 255.0 * opacity;
            if src_alpha == 0.0 {
                continue;
            }
            let dst_alpha = dst[3] as f64 / 255.0 * (1.0 - src_alpha);
            let alpha = src_alpha + dst_alpha;
            for c in 0..3 {
                dst[c] = clamp_byte((src[c] as f64 * src_alpha + dst[c] as f64 * dst_alpha) / alpha);
            }
            dst[3] = clamp_byte(alpha * 255.0);
        }
    }
}

pub fn run(n: usize) -> u32 {
    let mut seed = 99u32;
    let mut next = || {
        seed = seed.wrapping_mul(22695477).wrapping_add(1);
        (seed >> 16) as i32
    };
    let (width, size) = (n as i32, (n as f64 * 0.6) as i32);
    let mut canvas = vec![[0; 4]; n * n];
    let sprite: Vec<Pixel> = (0..size * size).map(|_| [(); 4].map(|()| next() as u8)).collect();
    for frame in 0..FRAMES {
        let left = next() % width - size / 2;
        let top = next() % width - size / 2;
        draw_sprite(&mut canvas, width, &sprite, size, left, top, 0.03 + (frame % 8) as f64 / 80.0);
    }
    canvas.as_flattened().iter().fold(5381, |hash: u32, &byte| hash.wrapping_mul(33).wrapping_add(byte.into()))
}
