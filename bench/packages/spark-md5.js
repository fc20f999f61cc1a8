// MD5 of a text, whole and in pieces.
import SparkMD5 from 'spark-md5';
import { prng, prose, asciiBytes, mixString } from './_util.js';

export function run(n) {
  const text = prose(prng(222), 10000), bytes = asciiBytes(text);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const pieces = new SparkMD5.ArrayBuffer();
    for (let at = 0; at < bytes.length; at += 8192) pieces.append(bytes.buffer.slice(at, at + 8192));
    h = mixString(mixString(h, SparkMD5.hash(i + text)), pieces.end());
  }
  return h >>> 0;
}
