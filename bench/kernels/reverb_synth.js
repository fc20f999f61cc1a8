// A wavetable synthesizer with envelopes, played through comb and all-pass filters into 16-bit samples.
const RATE = 44100;
const TABLE = Float32Array.from({ length: 1025 }, (_, i) => 1 - Math.abs(i / 256 - 2) + ((i * 3) % 1024) / 4096);

function voice(out, start, length, frequency, gain) {
  const step = (frequency * 1024) / RATE;
  let phase = 0, level = gain;
  for (let i = 0; i < length && start + i < out.length; i++) {
    const index = Math.floor(phase), fraction = phase - index;
    const attack = i < 200 ? i / 200 : 1;
    out[start + i] += (TABLE[index] * (1 - fraction) + TABLE[index + 1] * fraction) * level * attack;
    level *= 0.9997;
    phase = (phase + step) % 1024;
  }
}

function comb(input, output, delay, feedback) {
  const line = new Float32Array(delay);
  let at = 0, filtered = 0;
  for (let i = 0; i < input.length; i++) {
    const delayed = line[at];
    filtered = delayed * 0.8 + filtered * 0.2;
    line[at] = input[i] + filtered * feedback;
    output[i] += delayed;
    if (++at >= delay) at = 0;
  }
}

function allPass(samples, delay) {
  const line = new Float32Array(delay);
  for (let i = 0; i < samples.length; i++) {
    const delayed = line[i % delay];
    line[i % delay] = samples[i] + delayed * 0.5;
    samples[i] = delayed - samples[i];
  }
}

export function run(n) {
  const dry = new Float32Array(n), wet = new Float32Array(n), pcm = new Int16Array(n);
  for (let note = 0; note * 1500 < n; note++) voice(dry, note * 1500, 12000, 110 + ((note * 53) % 700), 0.2);
  for (const delay of [1116, 1188, 1277, 1356, 1422, 1491]) comb(dry, wet, delay, 0.8);
  for (const delay of [556, 441, 341]) allPass(wet, delay);
  let hash = 0;
  for (let i = 0; i < n; i++) {
    pcm[i] = Math.max(-32768, Math.min(32767, Math.round((dry[i] + wet[i] * 0.05) * 20000)));
    hash = (hash * 31 + pcm[i]) | 0;
  }
  return hash;
}
