// `npm run fuzz:planted`: plants each fault, or those named, and times the search for it.
//
// A fault is planted in this checkout, so that only what depends on its file is rebuilt, and is then taken out again.

import fs from 'node:fs';
import path from 'node:path';
import { directory, root } from './build.js';
import { FAULTS } from './faults.js';
import { build, fuzz, passes } from './targets.js';

const SECONDS = 300;

const names = process.argv.slice(2);
const chosen = FAULTS.filter(({ name }) => names.length === 0 || names.includes(name));
if (chosen.length < names.length) throw new Error(`The faults are ${FAULTS.map(({ name }) => name).join(', ')}`);

// An interrupt ends the child, and this process lives to restore the file.
let isInterrupted = false;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => (isInterrupted = true));

/**
 * What the search found, if anything, and in how many seconds.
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
    const finding = fs.readdirSync(out).find((entry) => entry.endsWith('.js'));
    return { name, target, finding: finding && path.join(out, finding), seconds: Math.ceil((Date.now() - start) / 1000) };
  } finally {
    fs.writeFileSync(place, original);
  }
}

const hunts = [];
for (const fault of chosen) {
  if (isInterrupted) break;
  console.log(`\n${fault.name}: ${fault.what}`);
  hunts.push(await hunt(fault));
}
// These builds also leave no program behind with a fault in it.
const results = hunts.map(({ target, finding, seconds }) => {
  const program = build(target);
  if (!finding) return 'missed';
  return passes(target, program, finding) ? `found in ${seconds} s` : `${finding} fails without the fault too`;
});
console.log();
results.forEach((result, index) => console.log(hunts[index].name.padEnd(12), result));
process.exitCode = !isInterrupted && results.every((result) => result.startsWith('found')) ? 0 : 1;
