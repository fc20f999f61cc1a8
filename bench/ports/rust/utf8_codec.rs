use crate::support::{lcg, mix};

const PASSES: usize = 160;

fn encode(units: &[u16], bytes: &mut [u8]) -> usize {
    let mut length = 0;
    let mut put = |sequence: &[u8]| {
        bytes[length..length + sequence.len()].copy_from_slice(sequence);
        length += sequence.len();
    };
    let tail = |bits: u32| 0x80 | (bits & 0x3f) as u8;
    let mut units = units.iter().map(|&unit| unit as u32);
    while let Some(c) = units.next() {
        if c < 0x80 {
            put(&[c as u8]);
        } else if c < 0x800 {
            put(&[0xc0 | (c >> 6) as u8, tail(c)]);
        } else if (0xd800..0xdc00).contains(&c)
            && let Some(low) = units.next()
        {
            let c = 0x10000 + ((c & 0x3ff) << 10) + (low & 0x3ff);
            put(&[0xf0 | (c >> 18) as u8, tail(c >> 12), tail(c >> 6), tail(c)]);
        } else {
            put(&[0xe0 | (c >> 12) as u8, tail(c >> 6), tail(c)]);
        }
    }
    length
}

fn decode(bytes: &[u8], units: &mut [u16]) -> usize {
    let (mut count, mut i) = (0, 0);
    while i < bytes.len() {
        let lead = bytes[i] as u32;
        i += 1;
        if lead < 0x80 {
            units[count] = lead as u16;
            count += 1;
            continue;
        }
        let extra = 1 + u32::from(lead >= 0xe0) + u32::from(lead >= 0xf0);
        let mut code = lead & (0x3f >> extra);
        for _ in 0..extra {
            assert!(bytes[i] & 0xc0 == 0x80, "invalid UTF-8 continuation byte");
            code = code << 6 | (bytes[i] & 0x3f) as u32;
            i += 1;
        }
        if code > 0xffff {
            code -= 0x10000;
            units[count] = 0xd800 + (code >> 10) as u16;
            units[count + 1] = 0xdc00 + (code & 0x3ff) as u16;
            count += 2;
        } else {
            units[count] = code as u16;
            count += 1;
        }
    }
    count
}

pub fn run(n: usize) -> u32 {
    let mut units = Vec::with_capacity(n + 1);
    let (mut seed, mut script) = (808, 0);
    while units.len() < n {
        if lcg(&mut seed) >> 28 == 0 {
            script = seed >> 20 & 15;
        }
        let r = (seed >> 12 & 63) as u16;
        match script {
            0..9 => units.push(48 + r),
            9..12 => units.push(0x410 + r),
            12..15 => units.push(0x4e00 + r * 97),
            _ => units.extend([0xd83d, 0xde00 + r]),
        }
    }
    let mut count = units.len();
    let (mut decoded, mut bytes) = (vec![0; count], vec![0; count * 3]);
    let mut hash = 0;
    for _ in 0..PASSES {
        let length = encode(&units[..count], &mut bytes);
        count = decode(&bytes[..length], &mut decoded);
        hash = mix(hash, length as u32 + bytes[hash as usize % length] as u32);
        std::mem::swap(&mut units, &mut decoded);
        units[hash as usize % count] ^= 1;
    }
    units[..count].iter().fold(hash, |hash, &unit| mix(hash, unit.into()))
}
