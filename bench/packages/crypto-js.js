// Hashes, encrypts and decrypts a text.
import CryptoJS from 'crypto-js';
import { prng, prose, mixString } from './_util.js';

export function run(n) {
  const text = prose(prng(206), 2000);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const key = CryptoJS.SHA256('key' + i), iv = CryptoJS.MD5(text);
    const secret = CryptoJS.AES.encrypt(text, key, { iv });
    h = mixString(mixString(h, secret.toString()), CryptoJS.AES.decrypt(secret, key, { iv }).toString(CryptoJS.enc.Utf8));
  }
  return h >>> 0;
}
