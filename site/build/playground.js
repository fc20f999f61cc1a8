// The playground's page, and the page of its sandbox.

import { createHash } from 'node:crypto';
import { ENGINES, Markup, codeBlock, highlighted, html, page, race, segments } from './html.js';

const LEVELS = { 0: '-O0', 1: '-O1', 2: '-O2', 3: '-O3', size: '-Os' };

/** @param {{ title: string, source: string }[]} samples */
export function playgroundPage(samples) {
  const levels = Object.entries(LEVELS).map(
    ([level, flag]) => html`<option value="${level}" ${level === '2' && 'selected'}>${flag}</option>`,
  );
  const body = html`
  <div class="intro">
    <h1>Ordinary JavaScript in. <em>Fast WebAssembly out.</em></h1>
    <p>No annotations and no rewrite. The compiler is running in this page: change the code and race it against your browser.</p>
  </div>
  <p class="notice" id="from-link" hidden>This code came from a link. Read it first: it runs only when you press Run, in a
    sandbox with no network.</p>
  <p class="notice" id="bad-link" role="alert" hidden>The code in this link is damaged or too long, so here is a sample instead.</p>
  <div class="workbench">
    <section class="panel" aria-label="Source">
      <div class="toolbar">
        <select id="sample" aria-label="Sample">
          <option value="" hidden>Your code</option>
          ${samples.map(({ title, source }) => html`<option value="${source}">${title}</option>`)}
        </select>
        <button id="share" class="push">Share</button>
        <button id="run" class="primary" aria-keyshortcuts="Control+Enter Meta+Enter">Run</button>
      </div>
      <input id="link" aria-label="Link to this code" readonly hidden>
      <div id="editor"></div>
      <div class="statusbar">
        <span id="status">Loading the compiler…</span>
        <a id="download" download="playground.wasm" hidden>Download</a>
        <span class="push hint">Ctrl+Enter runs · Esc, then Tab leaves the editor</span>
      </div>
    </section>
    <div class="side">
      <section class="panel padded" id="results" aria-label="Results">
        ${race()}
        <div class="outputs">${Object.entries(ENGINES).map(
          ([engine, label]) =>
            html`<div class="${engine}"><h2>${label}</h2><pre id="${engine}-output" tabindex="0"></pre></div>`,
        )}</div>
      </section>
      <section class="panel inspector" aria-label="What the compiler made">
        <div class="toolbar">
          ${segments('view', 'View', { messages: 'Remarks', wat: 'WAT' }, 'messages')}
          <select id="level" class="push" aria-label="Optimization level">${levels}</select>
        </div>
        <ul id="messages"></ul>
        <div id="wat" hidden></div>
      </section>
    </div>
  </div>
  <section class="steps">
    <h2>In your own project</h2>
    <ol>
      <li><h3>Install it</h3>
        ${codeBlock('# in a clone of jz\nnpm ci && npm pack\n# in your project\nnpm install path/to/jz-*.tgz')}
        <p>Packing needs Rust. The package needs only Node 20 or a browser.</p></li>
      <li><h3>Compile a file</h3>
        ${codeBlock('npx jz kernel.js --esm\n\n# and what held it back?\nnpx jz kernel.js --why')}
        <p>Its imports and npm packages go into the same module. Your project needs <code>"type": "module"</code>.</p></li>
      <li><h3>Change one import</h3>
        ${highlighted("// was './kernel.js'\nimport { f } from './kernel.wasm.js';\n\nf(pixels, width, height);")}
        <p>Vite, Rollup and esbuild can do both steps with <code>jz/plugin</code>.</p></li>
    </ol>
  </section>`;
  return page({ title: 'Playground', section: 'Playground', script: 'playground.js', body });
}

/**
 * Starts a worker for each port that its parent sends. A worker made from a blob inherits the page's policy, which
 * names no address, so the program can reach none.
 * @param {string} worker Its source.
 */
export function sandboxPage(worker) {
  const script = `
    const url = URL.createObjectURL(new Blob([${JSON.stringify(worker).replaceAll('<', '\\x3c')}], { type: 'text/javascript' }));
    onmessage = ({ source, ports }) => {
      if (source === parent && origin === 'null') for (const port of ports) new Worker(url).postMessage(null, [port]);
    };`;
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${hash}' data: 'unsafe-eval'; worker-src blob:`;
  return html`<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Sandbox</title>
<script>${new Markup(script)}</script>`.text;
}
