use crate::support::{mix, xorshift};

const PASSES: usize = 40;
const WINDOW: usize = 4095;
const MIN_MATCH: usize = 3;
const MAX_MATCH: usize = 18;

fn compress(src: &[u8], out: &mut [u8], head: &mut [i32; 4096], prev: &mut [i32]) -> usize {
    head.fill(-1);
    let (mut op, mut flag_pos, mut flag_bit, mut pos) = (0, 0, 8, 0);
    while pos < src.len() {
        if flag_bit == 8 {
            (flag_pos, flag_bit) = (op, 0);
            out[op] = 0;
            op += 1;
        }
        let ahead = &src[pos..src.len().min(pos + MAX_MATCH)];
        let (mut best_len, mut best_dist) = (0, 0);
        if let [a, b, c, ..] = *ahead {
            let h = ((a as usize) << 8 ^ (b as usize) << 4 ^ c as usize) & 4095;
            let mut candidate = head[h];
            for _ in 0..16 {
                let at = candidate as usize;
                if candidate < 0 || pos - at > WINDOW {
                    break;
                }
                let len = src[at..].iter().zip(ahead).take_while(|(a, b)| a == b).count();
                if len > best_len {
                    (best_len, best_dist) = (len, pos - at);
                }
                candidate = prev[at];
            }
            prev[pos] = head[h];
            head[h] = pos as i32;
        }
        if best_len >= MIN_MATCH {
            out[flag_pos] |= 1 << flag_bit;
            out[op] = (best_dist >> 4) as u8;
            out[op + 1] = ((best_dist & 15) << 4 | (best_len - MIN_MATCH)) as u8;
            op += 2;
            pos += best_len;
        } else {
            out[op] = src[pos];
            op += 1;
            pos += 1;
        }
        flag_bit += 1;
    }
    op
}

fn decompress(src: &[u8], out: &mut [u8]) {
    let (mut ip, mut op) = (0, 0);
    while ip < src.len() {
        let flags = src[ip];
        ip += 1;
        for bit in 0..8 {
            if ip >= src.len() {
                break;
            }
            if flags & (1 << bit) != 0 {
                let (high, low) = (src[ip] as usize, src[ip + 1] as usize);
                ip += 2;
                let distance = high << 4 | low >> 4;
                for _ in 0..(low & 15) + MIN_MATCH {
                    out[op] = out[op - distance];
                    op += 1;
                }
            } else {
                out[op] = src[ip];
                op += 1;
                ip += 1;
            }
        }
    }
}

pub fn run(n: usize) -> u32 {
    let mut state = 123456789;
    let mut below = |limit: u32| (xorshift(&mut state) % limit) as usize;
    let phrases: Vec<u8> = (0..1024).map(|_| 97 + below(14) as u8).collect();
    let mut data = Vec::with_capacity(n + 16);
    while data.len() < n {
        let from = below(126) * 8;
        data.extend_from_slice(&phrases[from..from + 3 + below(9)]);
    }
    data.truncate(n);
    let (mut restored, mut packed) = (vec![0; n], vec![0; n + n / 8 + 16]);
    let (mut head, mut prev) = ([0; 4096], vec![0; n]);
    let mut hash = 0;
    for _ in 0..PASSES {
        let length = compress(&data, &mut packed, &mut head, &mut prev);
        decompress(&packed[..length], &mut restored);
        hash = mix(hash, length as u32);
        std::mem::swap(&mut data, &mut restored);
        data[hash as usize % n] ^= 1;
    }
    data.iter().fold(hash, |hash, &byte| mix(hash, byte.into()))
}
