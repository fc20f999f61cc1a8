// Serves files on loopback and opens them in headless Chromium. `CHROMIUM` names the browser if it is not on PATH.

import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { chromium } from 'playwright-core';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

const executablePath =
  process.env.CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(path.delimiter).map((directory) => path.join(directory, name)))
    .find((file) => fs.existsSync(file));

const MISSING = 'Chromium is not on PATH; install it, or set CHROMIUM to its executable or to that of Chrome';

/** For the `skip` option of a test. Where `CI` is set, a missing browser fails instead. */
export const withoutBrowser = !executablePath && !process.env.CI && MISSING;

export function launch() {
  if (!executablePath) throw new Error(MISSING);
  const args = ['--disable-gpu', '--disable-quic', '--autoplay-policy=no-user-gesture-required'];
  return chromium.launch({ executablePath, args });
}

/**
 * Serves `files`, which maps paths such as `/a.js` to contents, and then `directory`. Every answer has `headers`.
 * Returns the origin's `url` and `close`.
 */
export async function serve({ directory, files = {}, headers = {} }) {
  const server = http.createServer((request, response) => {
    try {
      const { pathname } = new URL(request.url, 'http://localhost');
      const name = path.posix.normalize(decodeURIComponent(pathname)).replace(/\/$/, '/index.html');
      const contents = files[name] ?? fs.readFileSync(path.join(directory, name));
      response.writeHead(200, { 'content-type': TYPES[path.extname(name)] ?? 'application/octet-stream', ...headers });
      response.end(contents);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Runs `/main.js` of a site, as `serve` takes it, in a page of its own, and gives that module's default export. */
export async function runPage(browser, site) {
  const files = {
    '/index.html': '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/run.js"></script>',
    '/run.js': "globalThis.result = import('/main.js').then((main) => main.default);",
    ...site.files,
  };
  const server = await serve({ ...site, files });
  const page = await browser.newPage();
  try {
    await page.goto(server.url);
    return await page.evaluate(() => globalThis.result);
  } finally {
    await page.close();
    server.close();
  }
}
