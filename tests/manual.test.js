// Runs the commands and samples of the README and the docs. docs/testing.md says how, and what needs the full run.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, test } from 'node:test';
import { PAGES, linksOf, readPage, stepsOf } from './manual/pages.js';
import { Reader } from './manual/reader.js';
import { treatmentOf } from './manual/slow.js';
import { jz, root } from './support.js';

/** It says how much of the step is run. */
function titleOf({ kind, command, name }) {
  if (kind === 'mention') return `${command} (as --help)`;
  if (kind !== 'command') return name ?? `${kind} block`;
  const { isSlow, reduce, files } = treatmentOf(command);
  if (isSlow) return `${command} (not run here: names checked)`;
  return reduce ? `${command} (as ${reduce(command)}${files ? ', on stand-in files' : ''})` : command;
}

describe('the manual', { concurrency: Math.min(os.availableParallelism(), 4) }, () => {
  for (const page of PAGES) {
    test(page, { concurrency: 1 }, async (t) => {
      const steps = stepsOf(readPage(page));
      const reader = new Reader(steps);
      for (const step of steps) {
        await t.test(`${page}:${step.line} ${titleOf(step)}`, async (t) => {
          const reason = await reader.follow(step);
          if (reason) t.skip(reason);
        });
      }
    });
  }
});

test('every link leads to a file, and to a heading in it', () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(readPage(page)).addresses.flatMap((address) => {
      if (URL.canParse(address)) return [];
      const [file, anchor] = address.split('#');
      const target = file ? path.join(path.dirname(page), file) : page;
      const exists = fs.existsSync(path.join(root, target));
      return exists && (!anchor || linksOf(readPage(target)).anchors.includes(anchor)) ? [] : `${page}: ${address}`;
    }),
  );
  assert.deepEqual(broken, []);
});

test('every flag of --help is in the manual', () => {
  const manual = ['docs/cli.md', 'docs/programs.md'].map(readPage).join('');
  const help = [[], ['run'], ['compile']].map((verb) => jz([...verb, '--help']).stdout).join('');
  const flags = help.match(/(?<= )--[a-z-]+/g);
  assert.deepEqual(flags.filter((flag) => !new RegExp(`${flag}(?![a-z-])`).test(manual)), []);
});

describe('a page fails if it has', () => {
  const block = (info, text) => `\`\`\`${info}\n${text}\n\`\`\`\n`;
  const kernel = block('js', '// a.js\nexport const f = (x) => x * 2;');
  const mistakes = {
    'a wrong result': [block('js', '2 + 2; // 5'), /'4'[^]*'5'/],
    'an error that is not thrown': [block('js', 'Number("x");\n// TypeError: no'), /NaN/],
    'a result that is never reached': [block('js', 'if (false) 1; // 1'), /never ran/],
    'a name that it does not define': [block('js', 'compile(source);'), /compile is not defined/],
    'a file that nothing uses': [block('lisp', ';; my.rules'), /nothing uses my\.rules/],
    'wrong output': [block('console', '$ echo one; echo two\n…\nthree'), /two/],
    'a failure that it does not show': [block('sh', 'jz missing.js'), /exited with 1/],
    'a file that is not written': [kernel + block('sh', 'jz a.js  # writes a.wat'), /did not write a\.wat/],
    'an unknown flag in its text': ['Use `jz run --quickly`.', /exited with 2/],
    'an unknown script in its text': ['Use `npm run nothing`.', /has no nothing/],
    'an excerpt that is out of date': [block('text from=LICENSE', 'All rights reserved'), /does not have this text/],
    'a block of no known kind': [block('', 'jz a.js'), /Nothing checks this block/],
  };
  for (const [name, [text, message]] of Object.entries(mistakes)) {
    test(name, async () => {
      const steps = stepsOf(text);
      const reader = new Reader(steps);
      await assert.rejects(async () => {
        for (const step of steps) await reader.follow(step);
      }, message);
    });
  }
});
