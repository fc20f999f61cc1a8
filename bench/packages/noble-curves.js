// Agrees on a key.
import { x25519 } from '@noble/curves/ed25519.js';
import { prng, mixInts } from './_util.js';

export function run(n) {
  const next = prng(325);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const secret = () => Uint8Array.from({ length: 32 }, () => next(256));
    h = mixInts(h, x25519.getSharedSecret(secret(), x25519.getPublicKey(secret())));
  }
  return h >>> 0;
}
