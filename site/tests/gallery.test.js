import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { underNodeWasi } from '../../tests/command-support.js';
import { root } from '../../tests/support.js';
import { EXAMPLES } from '../src/gallery/catalog.js';
import { difference } from '../src/gallery/difference.js';
import { photograph, textOf, useSite } from './support.js';

const SAME = /^The same (pixels|samples) in all 16 frames\.$/;
const compared = (page) => textOf(page, '#verdict.good, #verdict.bad', /./);

/** How many colours a canvas has. Two blank frames would be the same too. */
const colours = (canvas) =>
  canvas.evaluate(
    (element) => new Set(new Uint32Array(element.getContext('2d').getImageData(0, 0, 640, 640).data.buffer)).size,
  );

/** Waits for the time of an engine to change. */
async function isLive(page, engine) {
  const before = await page.textContent(`#${engine}-time`);
  await page.locator(`#${engine}-time`).filter({ hasNotText: before }).waitFor();
}

test('frames are compared in each pixel, sample and coordinate', () => {
  const frame = (pixel, sample, x) => ({
    pixels: [0, pixel],
    samples: [sample],
    scene: { path: [[x]], obstacles: [] },
  });
  assert.deepEqual(difference(frame(1, 0.5, 1), frame(1, 0.5, 1 + Number.EPSILON)), { total: 4, different: 0 });
  assert.deepEqual(difference(frame(1, 0.5, 1), frame(2, 0.5001, 1.0001)), { total: 4, different: 3 });
  assert.deepEqual(difference({}, frame(1, 0.5, 1)), { total: 4, different: 4 });
});

describe('the gallery', () => {
  const open = useSite();

  test('has a picture of each example, which the keyboard opens', async () => {
    const page = await open('gallery.html');
    for (const { name } of EXAMPLES) assert.ok((await colours(page.locator(`#${name}.drawn`))) > 50, name);
    await photograph(page, 'gallery');
    await page.locator('.card').first().press('Enter');
    await textOf(page, 'h1', EXAMPLES[0].title);
  });

  test('has a command-line tool that prints as WebAssembly what it does in Node', async () => {
    const page = await open('gallery.html');
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#tool')]);
    const [, args, shown] = /wordcount\.wasm (--top.*)\n((?: +\d+ \w+\n?){5})$/.exec(await page.textContent('#session'));
    const outcome = underNodeWasi([await download.path(), ...args.split(' ')], root, { granted: { preopens: { '.': root } } });
    assert.deepEqual(outcome, { status: 0, stdout: `${shown}\n`, stderr: '' });
  });

  for (const { name } of EXAMPLES) {
    test(`${name} gives the same output in both engines, and runs live in each`, async (t) => {
      const page = await open(`${name}.html`, { reducedMotion: 'reduce' });
      assert.match(await compared(page), SAME);
      t.diagnostic(
        `${name}: ${await page.textContent('#ratio')} (${(await page.locator('.lane .time').allTextContents()).join(', ')})`,
      );
      assert.ok((await colours(page.locator('#stage'))) > 50);
      await photograph(page, name);

      const still = await page.locator('#stage').evaluate((canvas) => canvas.toDataURL());
      await page.getByRole('button', { name: 'Play' }).click();
      await isLive(page, 'wasm');
      await page.getByRole('radio', { name: 'WebAssembly' }).press('ArrowLeft');
      await isLive(page, 'js');
      await page.getByRole('button', { name: 'Pause' }).click();
      assert.ok((await page.locator('#stage').evaluate((canvas) => canvas.toDataURL())) !== still);

      for (const slider of await page.getByRole('slider').all()) await slider.press('End');
      for (const menu of await page.getByRole('combobox').all()) await menu.press('End');
      await page.click('#compare');
      await textOf(page, '#verdict', 'Comparing');
      assert.match(await compared(page), SAME);
    });
  }

  test('the image filter takes a picture, and refuses another file', async () => {
    const page = await open('image-filter.html', { reducedMotion: 'reduce' });
    await compared(page);
    await page.setInputFiles('#file', { name: '<b>notes.png', mimeType: 'image/png', buffer: Buffer.from('text') });
    await textOf(page, '#verdict', '<b>notes.png is not a picture');

    const before = await colours(page.locator('#stage'));
    await page.setInputFiles('#file', {
      name: 'logo.png',
      mimeType: 'image/png',
      buffer: await page.locator('.logo').screenshot(),
    });
    await textOf(page, '#verdict', SAME);
    assert.notEqual(await colours(page.locator('#stage')), before);
  });
});
