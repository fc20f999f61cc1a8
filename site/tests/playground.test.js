import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { describe, test } from 'node:test';
import { toFragment } from '../src/playground/link.js';
import { photograph, textOf, useSite } from './support.js';

const outputs = (page) => page.locator('.outputs pre').allTextContents();
const sandboxWorkers = (page) => page.workers().filter((worker) => worker.url().startsWith('blob:'));
const finished = (page) => textOf(page, '#verdict.good, #verdict.bad', /./);

async function type(page, source) {
  await page.locator('#editor .cm-content').focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(source);
}

async function run(page, source) {
  await type(page, source);
  await page.keyboard.press('ControlOrMeta+Enter');
}

describe('the playground', () => {
  const open = useSite();
  const openWith = async (source, level = '2') => {
    const page = await open(await toFragment({ source, level }));
    await page.locator('#from-link').waitFor();
    return page;
  };

  test('runs each sample in both engines, with the result that Node gives', async (t) => {
    const page = await open();
    const sources = await page
      .locator('#sample option:not([hidden])')
      .evaluateAll((all) => all.map(({ value }) => value));
    assert.equal(sources.length, fs.readdirSync(new URL('../samples', import.meta.url)).length);
    for (const [index, source] of sources.entries()) {
      if (index > 0) await page.selectOption('#sample', { index: index + 1 });
      assert.equal(await finished(page), 'Both give the same result.');
      const result = (await import(`data:text/javascript,${encodeURIComponent(source)}`)).main();
      for (const output of await outputs(page)) assert.ok(output.includes(result.alive ?? result), output);
      for (const time of await page.locator('.lane .time').allTextContents()) assert.match(time, /^[\d.]+ [mµ]?s$/);
      t.diagnostic(`${await page.locator('#sample :checked').textContent()}: ${await page.textContent('#ratio')}`);
      if (index === 0) await photograph(page, 'playground');
    }
  });

  test('compiles as you type, and shows errors, remarks, the WAT and the size', async () => {
    const page = await openWith('');
    await type(page, 'let total;\n/* 🙂🙂🙂🙂🙂🙂 */ var total;');
    assert.match(await textOf(page, '#messages .error', /already declared/), /^Line 2/);
    assert.equal(await page.textContent('.cm-lintRange-error'), 'total');
    await page.click('#messages .place');
    assert.equal(await page.evaluate(() => String(getSelection())), 'total');
    await page.click('#run');
    await textOf(page, '#verdict', 'Fix the error');
    await photograph(page, 'playground-error');

    await type(
      page,
      'export function steps(n) {\n  let count = 0;\n  while (n > 1) { n = n % 2 ? 3 * n + 1 : n / 2; count++; }\n  return count;\n}',
    );
    await textOf(page, '#messages .remark', /^Line 3.*stays scalar/);
    await textOf(page, '.cm-line:has(.cm-lintRange-info)', /^ *while/);
    await page.getByLabel('WAT').check();
    await textOf(page, '#wat', /\(export "steps"/);
    await photograph(page, 'playground-wat');

    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
    const bytes = fs.readFileSync(await download.path());
    assert.equal((await WebAssembly.instantiate(bytes)).instance.exports.steps(27), 111);
    assert.match(await page.textContent('#status'), new RegExp(`^${bytes.length} B, compiled in \\d+ ms$`));
  });

  test('shows output and exceptions as text, and says when results differ', async () => {
    const page = await openWith('');
    await run(page, "export function main() { console.log('<b>é</b>'); throw new RangeError('<i>no</i>'); }");
    await textOf(page, '#verdict', 'threw in both');
    assert.deepEqual(await outputs(page), Array(2).fill('<b>é</b>\nRangeError: <i>no</i>'));

    await run(page, 'export const main = async () => [-0, 2n, new Map([[1, { a: Uint8Array.of(3) }]])];');
    await textOf(page, '#verdict', 'same result');
    assert.deepEqual(await outputs(page), Array(2).fill('[-0, 2n, Map [[1, { a: Uint8Array [3] }]]]'));

    await run(page, 'export const main = () => Math.random();');
    await textOf(page, '#verdict', 'results differ');

    await run(page, "console.log('only this');");
    await textOf(page, '#verdict', 'Export a function named main');
    assert.deepEqual(await outputs(page), Array(2).fill('only this\n'));
  });

  test('survives endless loops, which Stop or the time limit ends', async () => {
    const page = await openWith("export function main() { for (;;) console.log('again'); }");
    await page.clock.install();
    for (const [end, verdict] of [
      [() => page.getByRole('button', { name: 'Stop' }).click(), 'Stopped.'],
      [() => page.clock.fastForward(10_000), 'Stopped: it ran for 10 seconds without ending.'],
    ]) {
      await page.getByRole('button', { name: 'Run' }).click();
      await textOf(page, '#verdict', 'Running');
      for (const engine of ['js', 'wasm']) await textOf(page, `#${engine}-output`, 'more output is not shown');
      const closings = sandboxWorkers(page).map((worker) => once(worker, 'close'));
      assert.equal(closings.length, 2);
      await end();
      assert.equal(await finished(page), verdict);
      await Promise.all(closings);
    }

    // The compile can end sooner than polling would see it.
    await page.locator('#status').evaluate((status) => {
      const { MutationObserver } = status.ownerDocument.defaultView;
      const note = () => status.classList.contains('busy') && status.setAttribute('data-was-busy', '');
      new MutationObserver(note).observe(status, { attributeFilter: ['class'] });
    });
    await type(page, 'for (;;);');
    await page.locator('#status[data-was-busy]').waitFor();
    await run(page, 'export const main = () => 6 * 7;');
    await textOf(page, '#verdict', 'same result');
    assert.deepEqual(await outputs(page), ['42', '42']);
  });

  test('shares by URL, and neither compiles nor runs what a link brings until asked', async () => {
    const source = "export const main = () => '</script> ü 🙂';";
    const author = await openWith('');
    await type(author, source);
    await author.selectOption('#level', 'size');
    await author.click('#share');
    await author.locator('#link').waitFor();

    const reader = await open(await author.inputValue('#link'));
    await reader.locator('#from-link').waitFor();
    assert.equal(await reader.textContent('#editor .cm-content'), source);
    assert.equal(await reader.inputValue('#level'), 'size');
    await photograph(reader, 'playground-link');
    assert.deepEqual([reader.frames().length, reader.workers().length], [1, 0]);
    await reader.click('#run');
    await finished(reader);
    assert.deepEqual(await outputs(reader), Array(2).fill('"</script> ü 🙂"'));

    const sharedHash = new URL(reader.url()).hash;
    await type(reader, '// An edit');
    await reader.waitForURL(({ hash }) => hash !== sharedHash);
    await reader.reload();
    await textOf(reader, '#editor', '// An edit');
  });

  test('says so when a link is damaged or inflates too far', async () => {
    const whole = await toFragment({ source: 'export const main = () => 1;', level: '2' });
    for (const fragment of [
      '#code=%%%',
      whole.slice(0, -8),
      await toFragment({ source: ' '.repeat(2e6), level: '2' }),
    ]) {
      const page = await open(fragment);
      await page.locator('#bad-link').waitFor();
      await page.close();
    }
  });

  test('keeps a program from the network and from the storage of the site', async (t) => {
    let connections = 0;
    const server = http.createServer((_, response) =>
      response.writeHead(200, { 'access-control-allow-origin': '*' }).end(),
    );
    server.on('connection', () => connections++);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.after(() => (server.close(), server.closeAllConnections()));
    const url = `http://127.0.0.1:${server.address().port}/`;

    const page = await openWith(`
      export async function main() {
        const attempts = [
          () => fetch('${url}', { mode: 'no-cors' }),
          () => importScripts('${url}'),
          () => new Promise((onopen, onerror) => Object.assign(new WebSocket('${url.replace('http', 'ws')}'), { onopen, onerror })),
          () => indexedDB.open('a'),
        ];
        const outcomes = [origin];
        for (const attempt of attempts) {
          try { await attempt(); outcomes.push('allowed'); } catch { outcomes.push('refused'); }
        }
        throw outcomes.join(' ');
      }`);
    await page.click('#run');
    await finished(page);
    assert.equal((await outputs(page))[0], '"null refused refused refused refused"');
    assert.equal(connections, 0);
    await fetch(url);
    assert.equal(connections, 1);
  });
});
