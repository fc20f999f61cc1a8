// A synthesizer that plays arpeggios: sixteen voices of seven detuned sawtooth waves, each through a ladder filter,
// and a reverb.

const RATE = 48000;
const SAMPLES_PER_NOTE = RATE / 6;
const CHORDS = [
  [45, 57, 60, 64, 67, 72, 71, 64],
  [41, 53, 57, 60, 64, 69, 67, 60],
  [48, 55, 60, 64, 67, 74, 72, 67],
  [43, 55, 59, 62, 67, 71, 69, 62],
];

class Saw {
  step = 0;

  /** @param {number} phase */
  constructor(phase) {
    this.phase = phase;
  }

  /** A polynomial rounds off the jump, which would otherwise alias. */
  next() {
    this.phase += this.step;
    if (this.phase >= 1) this.phase -= 1;
    const ramp = 2 * this.phase - 1;
    if (this.phase < this.step) return ramp + (1 - this.phase / this.step) ** 2;
    if (this.phase > 1 - this.step) return ramp - (1 + (this.phase - 1) / this.step) ** 2;
    return ramp;
  }
}

class Ladder {
  stages = new Float64Array(4);

  /**
   * @param {number} input
   * @param {number} opening From 0 to 1.
   * @param {number} resonance From 0 to 1.
   */
  next(input, opening, resonance) {
    const { stages } = this;
    let signal = input - 4 * resonance * stages[3];
    signal /= 1 + Math.abs(signal);
    for (let i = 0; i < stages.length; i++) signal = stages[i] += opening * (signal - stages[i]);
    return signal;
  }
}

class Voice {
  saws = Array.from({ length: 7 }, (_, index) => new Saw((index * 0.618) % 1));
  filter = new Ladder();
  envelope = 0;
  level = 0;

  /** @param {number} pan From 0 at the left to 1. */
  constructor(pan) {
    this.pan = pan;
  }

  /** @param {number} note As in MIDI. */
  play(note) {
    this.saws.forEach((saw, index) => (saw.step = (440 * 2 ** ((note - 69 + 0.04 * (index - 3)) / 12)) / RATE));
    this.envelope = 1;
  }

  /**
   * @param {number} brightness
   * @param {number} resonance
   */
  next(brightness, resonance) {
    let sum = 0;
    for (const saw of this.saws) sum += saw.next();
    this.envelope *= 0.99994;
    this.level += 0.005 * (this.envelope - this.level);
    return this.level * this.filter.next(sum / 4, 0.03 + 0.5 * brightness * this.level, resonance);
  }
}

class Echo {
  at = 0;
  muffled = 0;

  /** @param {number} length */
  constructor(length) {
    this.line = new Float32Array(length);
  }

  /** @param {number} input */
  next(input) {
    const output = this.line[this.at];
    this.muffled += 0.6 * (output - this.muffled);
    this.line[this.at] = input + 0.86 * this.muffled;
    this.at = (this.at + 1) % this.line.length;
    return output;
  }
}

const voices = Array.from({ length: 16 }, (_, index) => new Voice(0.2 + 0.6 * ((index * 0.382) % 1)));
const leftEchoes = [1687, 1931, 2213, 2549].map((length) => new Echo(length));
const rightEchoes = [1741, 1997, 2287, 2477].map((length) => new Echo(length));

/**
 * @param {Echo[]} echoes
 * @param {number} dry
 */
function reverberate(echoes, dry) {
  let wet = 0;
  for (const echo of echoes) wet += echo.next(dry);
  return 0.7 * dry + 0.08 * wet;
}

/**
 * Fills a block of sound at 48 kHz.
 * @param {Float32Array} left
 * @param {Float32Array} right
 * @param {number} position Of the block in the tune, in samples.
 * @param {number} brightness From 0 to 1.
 * @param {number} resonance From 0 to 1.
 */
export function render(left, right, position, brightness, resonance) {
  for (let i = 0; i < left.length; i++) {
    if ((position + i) % SAMPLES_PER_NOTE === 0) {
      const beat = (position + i) / SAMPLES_PER_NOTE;
      const chord = CHORDS[Math.floor(beat / 16) % CHORDS.length];
      voices[beat % voices.length].play(chord[beat % chord.length]);
    }
    let [leftSum, rightSum] = [0, 0];
    for (const voice of voices) {
      const sample = voice.next(brightness, resonance);
      leftSum += sample * (1 - voice.pan);
      rightSum += sample * voice.pan;
    }
    left[i] = reverberate(leftEchoes, leftSum);
    right[i] = reverberate(rightEchoes, rightSum);
  }
}
