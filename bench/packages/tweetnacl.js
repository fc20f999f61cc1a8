// Signs, verifies and seals messages.
import nacl from 'tweetnacl';
import { prng, mix, mixInts } from './_util.js';

export function run(n) {
  const next = prng(213);
  const bytes = (length) => Uint8Array.from({ length }, () => next(256));
  let h = 0;
  for (let i = 0; i < n; i++) {
    const keys = nacl.sign.keyPair.fromSeed(bytes(32)), message = bytes(4096);
    const signature = nacl.sign.detached(message, keys.secretKey);
    h = mix(mixInts(h, signature), nacl.sign.detached.verify(message, signature, keys.publicKey) ? 1 : 0);
    h = mixInts(h, nacl.secretbox(message, bytes(24), bytes(32)));
  }
  return h >>> 0;
}
