import { Floats, round, xorshift } from './support';

const PASSES = 24;

function fft(re: Floats, im: Floats, cosTable: Floats, sinTable: Floats): void {
  const size = re.length;
  for (let i = 1, j = 0; i < size; i++) {
    let bit = size >> 1;
    for (; j & bit; bit >>= 1) j ^= bit;
    j ^= bit;
    if (i < j) {
      let t = re[i]; re[i] = re[j]; re[j] = t;
      t = im[i]; im[i] = im[j]; im[j] = t;
    }
  }
  for (let len = 2; len <= size; len <<= 1) {
    const half = len >> 1, step = size / len;
    for (let start = 0; start < size; start += len) {
      for (let j = start, k = 0; j < start + half; j++, k += step) {
        const l = j + half;
        const cos = f64(cosTable[k]), sin = f64(sinTable[k]);
        const reHigh = f64(re[l]), imHigh = f64(im[l]), reLow = f64(re[j]), imLow = f64(im[j]);
        const tr = reHigh * cos + imHigh * sin, ti = imHigh * cos - reHigh * sin;
        re[l] = f32(reLow - tr);
        im[l] = f32(imLow - ti);
        re[j] = f32(reLow + tr);
        im[j] = f32(imLow + ti);
      }
    }
  }
}

export function run(n: i32): u32 {
  let size = 16;
  while (size * 16 < n) size *= 2;
  const cosTable = new StaticArray<f32>(size / 2), sinTable = new StaticArray<f32>(size / 2);
  for (let i = 0; i < size / 2; i++) {
    const angle = (2 * Math.PI * f64(i)) / f64(size);
    cosTable[i] = f32(round(Math.cos(angle) * 1048576) / 1048576);
    sinTable[i] = f32(round(Math.sin(angle) * 1048576) / 1048576);
  }
  let state: u32 = 88172645;
  const audio = new StaticArray<f32>(n);
  for (let i = 0; i < n; i++) {
    state = xorshift(state);
    audio[i] = f32(f64(i32(state)) / 2147483648.0);
  }
  const re = new StaticArray<f32>(size), im = new StaticArray<f32>(size);
  for (let pass = 0; pass < PASSES; pass++) {
    for (let offset = pass * 7; offset + size <= n; offset += size) {
      const frame = changetype<usize>(audio) + offset * 4;
      memory.copy(changetype<usize>(re), frame, size * 4);
      im.fill(0);
      fft(re, im, cosTable, sinTable);
      for (let k = 0; k < size; k++) {
        const gain = (1.02 - (0.1 * f64(min(k, size - k))) / f64(size)) / f64(size);
        re[k] = f32(f64(re[k]) * gain);
        im[k] = f32(f64(im[k]) * gain);
      }
      fft(im, re, cosTable, sinTable);
      memory.copy(frame, changetype<usize>(re), size * 4);
    }
  }
  let hash: u32 = 2166136261;
  for (let i = 0; i < n; i++) hash = (hash ^ i32(round(f64(audio[i]) * 4096))) * 16777619;
  return hash;
}
