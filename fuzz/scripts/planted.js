// `npm run fuzz:planted`: plants each fault, or those named, and times the search for it.
//
// A fault is planted in this checkout, so that only what depends on its file is rebuilt, and is then taken out again.

import fs from 'node:fs';
import path from 'node:path';
import { directory, root } from './build.js';
import { FAULTS } from './faults.js';
import { build, fuzz } from './targets.js';

const SECONDS = 300;

const names = process.argv.slice(2);
const chosen = FAULTS.filter(({ name }) => names.length === 0 || names.includes(name));
if (chosen.length < names.length) throw new Error(`The faults are ${FAULTS.map(({ name }) => name).join(', ')}`);

// An interrupt ends the child, and this process lives to restore the file.
let isInterrupted = false;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => (isInterrupted = true));

/**
 * How many seconds the search took, if it found the fault.
 * @param {(typeof FAULTS)[number]} fault
 */
async function hunt({ name, file, right, wrong, target = 'programs' }) {
  const place = path.join(root, file);
  const original = fs.readFileSync(place, 'utf8');
  const parts = original.split(right);
  if (parts.length !== 2) throw new Error(`${file} has changed; bring '${name}' in faults.js up to date`);
  fs.rmSync(directory('planted', name), { recursive: true });
  const [out, corpus] = [directory('planted', name), directory('planted', name, 'corpus')];
  try {
    fs.writeFileSync(place, parts.join(wrong));
    const program = build(target);
    const start = Date.now();
    await fuzz(target, program, { seconds: SECONDS, seed: 1, out, corpus, flags: ['--fail-fast', '--shrink=0'] });
    const isFound = fs.readdirSync(out).some((entry) => entry.endsWith('.js'));
    return isFound ? (Date.now() - start) / 1000 : undefined;
  } finally {
    fs.writeFileSync(place, original);
  }
}

const rows = [];
for (const fault of chosen) {
  if (isInterrupted) break;
  console.log(`\n${fault.name}: ${fault.what}`);
  rows.push({ name: fault.name, seconds: await hunt(fault) });
}
// No program with a fault in it may stay behind.
build('programs');
console.log('\nThe time to find each fault:');
rows.forEach(({ name, seconds }) => console.log(name.padEnd(12), seconds ? `${seconds.toFixed(0)} s` : 'missed'));
process.exitCode = !isInterrupted && rows.every(({ seconds }) => seconds) ? 0 : 1;
