// Signs and verifies a message.
import elliptic from 'elliptic';
import { prng, mix, mixInts } from './_util.js';

const curve = new elliptic.ec('secp256k1');

export function run(n) {
  const next = prng(324);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const key = curve.keyFromPrivate(Array.from({ length: 32 }, () => next(128)));
    const message = Array.from({ length: 32 }, () => next(256));
    const signature = key.sign(message);
    h = mix(mixInts(h, signature.toDER()), key.verify(message, signature) ? 1 : 0);
  }
  return h >>> 0;
}
