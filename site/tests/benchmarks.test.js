import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { benchmarksPage } from '../build/benchmarks.js';
import { photograph, textOf, useSite } from './support.js';

const fixture = JSON.parse(fs.readFileSync(new URL('results.fixture.json', import.meta.url), 'utf8'));

const rows = (page, selector) =>
  page
    .locator(`${selector}:visible`)
    .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
const losses = async (page) => (await rows(page, 'tr.loss')).map((cells) => [cells[0], cells[2]]);

describe('the benchmark page', () => {
  const open = useSite({
    '/site/fixture.html': benchmarksPage(fixture),
    '/site/missing.html': benchmarksPage(undefined),
  });

  test('shows every case and every loss', async () => {
    const page = await open('fixture.html');
    const table = await rows(page, 'tbody tr');
    assert.equal(table.length, 6);
    assert.deepEqual(table[0], ['wins', '8.00×', '', '2.00×', 'failed<img src=x> is not supported', '–']);
    assert.deepEqual(table[4], ['wins', '3.00×', 'Rust on wasmtime', '4.00×']);
    assert.deepEqual(await losses(page), [
      ['behind_node', 'Node'],
      ['behind_rust', 'Rust (native)'],
      ['<b>fails</b>', 'AssemblyScript, Node'],
      ['wins', 'Rust on wasmtime'],
    ]);
    assert.equal(await page.locator('.tally').first().textContent(), 'Of 4 cases, jz loses 2 and fails 1.');
    assert.deepEqual((await rows(page, '.headline'))[0], [
      '2.00×',
      'Invented kernels',
      '4 cases, 1 slower than Node, 1 failed, worst 0.50×',
    ]);
    const means = await rows(page, '.lane');
    assert.deepEqual(means[0], ['jz 3 of 4 cases', '2.00×', '']);
    assert.deepEqual(means[4], ['Porffor 1 of 4 cases; where both ran, 0.020× to jz’s 0.50×', '0.020×', '']);
    await photograph(page, 'benchmarks-fixture');

    await page.getByRole('radio', { name: 'Speed' }).press('ArrowRight');
    assert.deepEqual(await losses(page), [
      ['wins', 'AssemblyScript'],
      ['<b>fails</b>', ''],
    ]);
    await page.getByRole('radio', { name: 'Compile time' }).check();
    assert.deepEqual((await rows(page, 'tbody tr'))[2], ['behind_rust', '30.0 ms', '', '–', '1.50 s']);
  });

  test('says how to produce results that are missing', async () => {
    const page = await open('missing.html');
    await textOf(page, 'main', /bench\/results\.json[^]*npm run bench/);
  });

  test("fits the screen with the checkout's own results", async () => {
    const page = await open('benchmarks.html');
    await photograph(page, 'benchmarks');
    await page.getByRole('radio', { name: 'Size' }).check();
    await photograph(page, 'benchmarks-size');
  });
});
