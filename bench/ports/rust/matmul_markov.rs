use crate::support::{lcg, mix_rounded};

const STEPS: usize = 12;

fn matmul(a: &[f64], b: &[f64], out: &mut [f64], size: usize) {
    for (a_row, out_row) in a.chunks_exact(size).zip(out.chunks_exact_mut(size)) {
        for (j, out) in out_row.iter_mut().enumerate() {
            *out = a_row.iter().zip(b.chunks_exact(size)).map(|(a, b_row)| a * b_row[j]).sum();
        }
    }
}

fn transition_matrix(size: usize) -> Vec<f64> {
    let mut matrix = vec![0.0; size * size];
    let mut seed = 1;
    for (i, row) in matrix.chunks_exact_mut(size).enumerate() {
        row.fill_with(|| lcg(&mut seed) as f64 / 4294967296.0);
        row[i] += (size * 4) as f64;
        let total: f64 = row.iter().sum();
        row.iter_mut().for_each(|weight| *weight /= total);
    }
    matrix
}

pub fn run(n: usize) -> u32 {
    let transition = transition_matrix(n);
    let (mut power, mut next) = (transition.clone(), vec![0.0; n * n]);
    for _ in 0..STEPS {
        matmul(&power, &transition, &mut next, n);
        std::mem::swap(&mut power, &mut next);
    }
    power.iter().fold(0, |hash, x| mix_rounded(hash, x * 1e7))
}
