// The gallery, and the page of each example.

import { formatBytes } from '../src/format.js';
import { EXAMPLES } from '../src/gallery/catalog.js';
import { ENGINES, codeBlock, highlighted, html, page, race, segments } from './html.js';

/** @typedef {import('../src/gallery/catalog.js').Example} Example */

/** @param {ReturnType<typeof import('./tool.js').buildTool>} tool */
export function galleryPage(tool) {
  const cards = EXAMPLES.map(
    ({ name, title, summary }) => html`
    <li><a class="panel card" href="${name}.html">
      <canvas id="${name}" width="640" height="640" aria-hidden="true"></canvas>
      <h2>${title}</h2><p>${summary}</p>
    </a></li>`,
  );
  const body = html`
  <div class="intro">
    <h1>Gallery</h1>
    <p>Each is one plain JavaScript file, which runs as it is and as jz compiled it. Flip the switch and watch the frame time.</p>
  </div>
  <ul class="cards">${cards}</ul>
  <section class="source">
    <h2>A command-line tool</h2>
    <p><code>jz compile</code> makes one file of a program, for <code>jz run</code> or any WASI runtime. This one counts words,
      and is <a id="tool" href="examples/wordcount.wasm" download>${formatBytes(tool.size)} of WebAssembly</a>.</p>
    <div id="session">${codeBlock(tool.session)}</div>
    <details><summary>examples/wordcount/wordcount.js</summary>${highlighted(tool.source)}</details>
  </section>`;
  return page({ title: 'Gallery', section: 'Gallery', script: 'gallery.js', body });
}

/** @param {Example['controls'][number]} control */
function controlRow(control) {
  const { name, label, value } = control;
  const field =
    'choices' in control
      ? html`<select id="${name}">${control.choices.map(
          (choice, index) => html`<option value="${index}" ${index === value && 'selected'}>${choice}</option>`,
        )}</select>`
      : html`<input id="${name}" type="range" min="${control.min}" max="${control.max}" step="${control.step}" value="${value}">
        <span id="${name}-value" class="time" aria-hidden="true">${value}</span>`;
  return html`<div class="control"><label for="${name}">${label}</label>${field}</div>`;
}

/** @type {Record<string, string>} */
const NOTES = {
  'robot-arm': 'The inset is the map of joint angles: red poses collide, and the white line is the plan.',
  synth:
    'A frame is 0.2 seconds of sound. Each engine has its own voices, so switching cuts the notes that are ringing.',
};

/**
 * @param {Example} example
 * @param {string} source
 * @param {number} bytes The size of its module.
 */
export function examplePage(example, source, bytes) {
  const { name, title, summary, controls } = example;
  const next = EXAMPLES[(EXAMPLES.indexOf(example) + 1) % EXAMPLES.length];
  const body = html`
  <div class="intro"><h1>${title}</h1><p>${summary}</p></div>
  <div class="example" id="example" data-name="${name}">
    <canvas id="stage" width="640" height="640" role="img" aria-label="${summary}"></canvas>
    <div class="side">
      <section class="panel padded" aria-label="Time for one frame">
        ${segments('engine', 'Run as', ENGINES, 'wasm')}
        ${race()}
        <div class="buttons">
          <button id="play" class="primary">${name === 'synth' ? 'Play' : 'Pause'}</button>
          <button id="compare">Compare again</button>
        </div>
      </section>
      <section class="panel padded" aria-label="Settings">
        ${controls.map(controlRow)}
        ${name === 'image-filter' && html`<div class="control"><label for="file">Your picture</label><input id="file" type="file" accept="image/*"></div>`}
      </section>
      <p class="note">Times are for one frame, with the copying of its data into and out of the module. ${NOTES[name]}</p>
      <p><a href="${next.name}.html">Next: ${next.title} →</a></p>
    </div>
  </div>
  <section class="source">
    <h2>The source</h2>
    <p><code>examples/gallery/${name}.js</code> compiles to <a href="examples/${name}.wasm" download>${formatBytes(bytes)} of WebAssembly</a>.</p>
    ${highlighted(source)}
  </section>`;
  return page({ title, section: 'Gallery', script: 'example.js', body });
}
