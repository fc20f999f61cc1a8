// Opens the built site in Chromium. It is served below a path, as a project's pages usually are.

import assert from 'node:assert/strict';
import path from 'node:path';
import { after, afterEach, before } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launch, serve } from '../../tests/browser.js';

const target = fileURLToPath(new URL('../../target', import.meta.url));
const DESKTOP = { width: 1280, height: 860 };
const PHONE = { width: 375, height: 740 };

/** Gives `open(address, options)`. A test fails if a page of it throws, or asks the site for a file that it lacks. */
export function useSite(files = {}) {
  let browser, server;
  const faults = [];
  before(async () => ([browser, server] = await Promise.all([launch(), serve({ directory: target, files })])));
  after(() => (server?.close(), browser?.close()));
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    assert.deepEqual(faults.splice(0), []);
  });
  return async (address = '', options = {}) => {
    const page = await browser.newPage({ viewport: DESKTOP, ...options });
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('response', (response) => response.status() < 400 || faults.push(response.url()));
    await page.goto(new URL(address, `${server.url}/site/`).href);
    return page;
  };
}

/** Waits until an element's text matches, and gives that text. */
export async function textOf(page, selector, pattern) {
  try {
    return await page.locator(selector).filter({ hasText: pattern }).first().textContent();
  } catch (cause) {
    throw new Error(
      `${selector} has ${JSON.stringify(await page.locator(selector).allTextContents())}, not ${pattern}`,
      { cause },
    );
  }
}

/** Saves the page to `target/screenshots` at both widths and in both schemes, and checks that it fits each width. */
export async function photograph(page, name) {
  for (const [device, viewport] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
    await page.setViewportSize(viewport);
    const { width, height } = await page.evaluate(() => ({
      width: document.documentElement.scrollWidth,
      height: document.documentElement.scrollHeight,
    }));
    assert.equal(width, viewport.width, `${name} scrolls sideways on a ${device}`);
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      const file = path.join(target, 'screenshots', `${name}-${device}-${colorScheme}.png`);
      await page.screenshot({
        path: file,
        fullPage: true,
        clip: { x: 0, y: 0, width, height: Math.min(height, 1600) },
      });
    }
  }
}
