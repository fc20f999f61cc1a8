// Tracks the pitch of a signal.
import Pitchfinder from 'pitchfinder';
import { prng, signal, mixRounded } from './_util.js';

const detect = Pitchfinder.YIN({ sampleRate: 8000 });

export function run(n) {
  const next = prng(301);
  let h = 0;
  for (let i = 0; i < n; i++) {
    h = mixRounded(h, detect(Float32Array.from(signal(next, 1024))) ?? -1, 100);
  }
  return h >>> 0;
}
