use crate::support::{lcg, mix_rounded};
use std::mem::swap;

const STEPS: usize = 16;

fn advect(size: usize, dst: &mut [f32], src: &[f32], u: &[f32], v: &[f32], dt: f64) {
    let stride = size + 2;
    let edge = size as f64 + 0.5;
    for j in 1..size + 1 {
        for i in 1..size + 1 {
            let at = j * stride + i;
            let x = (i as f64 - dt * u[at] as f64).clamp(0.5, edge);
            let y = (j as f64 - dt * v[at] as f64).clamp(0.5, edge);
            let (s, t) = (x - x.floor(), y - y.floor());
            let p = y as usize * stride + x as usize;
            let across = |p: usize| (1.0 - s) * src[p] as f64 + s * src[p + 1] as f64;
            dst[at] = ((1.0 - t) * across(p) + t * across(p + stride)) as f32;
        }
    }
}

fn project(size: usize, u: &mut [f32], v: &mut [f32], pressure: &mut [f32], div: &mut [f32]) {
    let stride = size + 2;
    let row = |j: usize| j * stride + 1..j * stride + 1 + size;
    pressure.fill(0.0);
    for j in 1..size + 1 {
        for at in row(j) {
            let flow = u[at + 1] as f64 - u[at - 1] as f64 + v[at + stride] as f64 - v[at - stride] as f64;
            div[at] = (-0.5 * flow) as f32;
        }
    }
    for _ in 0..12 {
        for j in 1..size + 1 {
            for at in row(j) {
                let p = |at: usize| pressure[at] as f64;
                pressure[at] =
                    ((div[at] as f64 + p(at - 1) + p(at + 1) + p(at - stride) + p(at + stride)) / 4.0) as f32;
            }
        }
    }
    let p = |at: usize| pressure[at] as f64;
    for j in 1..size + 1 {
        for at in row(j) {
            u[at] = (u[at] as f64 - 0.5 * (p(at + 1) - p(at - 1))) as f32;
            v[at] = (v[at] as f64 - 0.5 * (p(at + stride) - p(at - stride))) as f32;
        }
    }
}

pub fn run(n: usize) -> u32 {
    let cells = (n + 2) * (n + 2);
    let grid = || vec![0.0f32; cells];
    let (mut u, mut v, mut dye) = (grid(), grid(), grid());
    let (mut u_next, mut v_next, mut dye_next) = (grid(), grid(), grid());
    let (mut pressure, mut div) = (grid(), grid());
    let mut seed = 555;
    for i in 0..cells {
        let [a, b, c, _] = lcg(&mut seed).to_be_bytes();
        u[i] = a as f32 / 32.0 - 4.0;
        v[i] = b as f32 / 32.0 - 4.0;
        dye[i] = c as f32 / 255.0;
    }
    for _ in 0..STEPS {
        project(n, &mut u, &mut v, &mut pressure, &mut div);
        advect(n, &mut u_next, &u, &u, &v, 0.3);
        advect(n, &mut v_next, &v, &u, &v, 0.3);
        advect(n, &mut dye_next, &dye, &u, &v, 0.3);
        swap(&mut u, &mut u_next);
        swap(&mut v, &mut v_next);
        swap(&mut dye, &mut dye_next);
    }
    (0..cells).fold(0, |hash, i| mix_rounded(hash, (dye[i] as f64 + 2.0 * u[i] as f64 + 3.0 * v[i] as f64) * 4096.0))
}
