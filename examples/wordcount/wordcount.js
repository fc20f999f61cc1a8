#!/usr/bin/env node
// Prints the most frequent words of some files, or of standard input. It reads them in pieces, so any size will do.
//
//   jz compile wordcount.js
//   jz run --dir . wordcount.wasm --top 5 book.txt

import { closeSync, openSync, readSync } from 'node:fs';

const USAGE = 'usage: wordcount [--top N] [FILE | -]...';

/** @type {Map<string, number>} */
const counts = new Map();

/** @param {number} unit Beyond ASCII, all that follows the Latin-1 signs counts as a letter but for the punctuation. */
const isLetter = (unit) => ((unit | 32) >= 97 && (unit | 32) <= 122) || (unit >= 0xc0 && unit >> 8 !== 0x20);

/** @param {string} word */
function count(word) {
  const key = word.toLowerCase();
  if (key !== '') counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** @param {number} fd */
function countWords(fd) {
  const bytes = new Uint8Array(1 << 16);
  const decoder = new TextDecoder();
  let unfinished = '';
  for (let length; (length = readSync(fd, bytes)) > 0; ) {
    const text = unfinished + decoder.decode(bytes.subarray(0, length), { stream: true });
    let start = 0;
    for (let index = unfinished.length; index < text.length; index++) {
      if (isLetter(text.charCodeAt(index))) continue;
      count(text.slice(start, index));
      start = index + 1;
    }
    unfinished = text.slice(start);
  }
  count(unfinished);
}

const files = process.argv.slice(2);
const top = files[0] === '--top' ? Number(files.splice(0, 2)[1]) : 10;
if (!(top >= 1)) {
  console.error(USAGE);
  process.exit(2);
}

for (const file of files.length > 0 ? files : ['-']) {
  try {
    const fd = file === '-' ? 0 : openSync(file, 'r');
    countWords(fd);
    if (fd !== 0) closeSync(fd);
  } catch (error) {
    console.error(`wordcount: ${error.message}`);
    process.exitCode = 1;
  }
}

const words = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a) || (a < b ? -1 : 1));
for (const word of words.slice(0, top)) console.log(`${`${counts.get(word)}`.padStart(8)} ${word}`);
