// The markup that every page shares. A value put into an `html` template stays text.

import { classHighlighter, highlightCode } from '@lezer/highlight';
import { parser } from '@lezer/javascript';

export class Markup {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** @type {(value: unknown) => string} */
function render(value) {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(render).join('');
  if (value === false || value === undefined) return '';
  return String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** @type {(strings: TemplateStringsArray, ...values: unknown[]) => Markup} */
export const html = (strings, ...values) => new Markup(String.raw({ raw: strings }, ...values.map(render)));

/** @param {unknown} contents */
export const codeBlock = (contents) => html`<pre class="code" tabindex="0"><code>${contents}</code></pre>`;

/** @param {string} source JavaScript. */
export function highlighted(source) {
  /** @type {unknown[]} */
  const parts = [];
  /** @type {(text: string, classes: string) => void} */
  const put = (text, classes) => parts.push(classes ? html`<span class="${classes}">${text}</span>` : text);
  highlightCode(source, parser.parse(source), classHighlighter, put, () => parts.push('\n'));
  return codeBlock(parts);
}

/**
 * A row of radio buttons that looks like a switch.
 * @param {string} name
 * @param {string} legend
 * @param {Record<string, string>} choices Labels by value.
 * @param {string} checked
 */
export function segments(name, legend, choices, checked) {
  const buttons = Object.entries(choices).map(
    ([value, label]) =>
      html`<label><input type="radio" name="${name}" value="${value}" ${value === checked && 'checked'}>${label}</label>`,
  );
  return html`<fieldset class="segments" id="${name}"><legend class="unseen">${legend}</legend>${buttons}</fieldset>`;
}

export const ENGINES = { js: 'JavaScript', wasm: 'WebAssembly' };

/** The two timings and their ratio, which `src/race.js` fills in. */
export const race = () => html`
  <p class="ratio" id="ratio">&nbsp;</p>
  <div class="lanes">${Object.entries(ENGINES).map(
    ([engine, label]) => html`
    <div class="lane ${engine}">
      <span>${label}</span><span class="time" id="${engine}-time">–</span>
      <span class="track"><span class="bar" id="${engine}-bar"></span></span>
    </div>`,
  )}</div>
  <p class="verdict" id="verdict" role="status"></p>`;

const SECTIONS = { Playground: './', Gallery: 'gallery.html', Benchmarks: 'benchmarks.html' };
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src data:";
const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#5b43e6"/>
<text x="16" y="21" font-family="sans-serif" font-size="19" font-weight="700" text-anchor="middle" fill="#fff">jz</text></svg>`;

/** @param {{ title: string, section: keyof typeof SECTIONS, script?: string, body: Markup }} contents */
export function page({ title, section, script, body }) {
  const links = Object.entries(SECTIONS).map(
    ([name, href]) => html`<a href="${href}" aria-current="${String(name === section)}">${name}</a>`,
  );
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="${POLICY}">
  <meta name="description" content="jz compiles ordinary JavaScript to fast, small WebAssembly.">
  <title>${title} · jz</title>
  <link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
  <link rel="stylesheet" href="style.css">
  ${script && html`<script type="module" src="${script}"></script>`}
</head>
<body>
  <header><a class="logo" href="./" aria-label="jz">jz</a><nav aria-label="Site">${links}</nav></header>
  <main>${script && html`<noscript><p class="notice">This page needs JavaScript.</p></noscript>`}${body}</main>
  <footer>jz is under the MIT licence. It is an independent implementation of the interface of
    <a href="https://github.com/dy/jz">dy/jz</a>.</footer>
</body>
</html>`.text;
}
