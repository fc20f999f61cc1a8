// The playground. Typing compiles; only Run, or choosing one of the site's own samples, runs anything.

import { chosen, create, element } from '../dom.js';
import { formatBytes } from '../format.js';
import { showVerdict } from '../race.js';
import { Superseded, compile } from './compiler.js';
import { createEditor, createWatViewer, setText } from './editors.js';
import { MAX_SOURCE_BYTES, fromFragment, toFragment } from './link.js';
import { showMessages, wordsOf } from './messages.js';
import { clearResults, run, stop } from './run.js';

const TYPING_PAUSE_MS = 250;

const sample = element('sample', HTMLSelectElement);
const level = element('level', HTMLSelectElement);
const link = element('link', HTMLInputElement);
const download = element('download', HTMLAnchorElement);
const editor = createEditor(element('editor'), { onChange, onRun: () => void restart() });
const watViewer = createWatViewer(element('wat'));

/** @type {ReturnType<typeof setTimeout> | undefined} */
let pause;
/** @type {Promise<void>} */
let activity = Promise.resolve();
/** Counts starts and stops, so that a run whose compile was still going knows that it is no longer wanted. */
let turn = 0;
let isRunning = false;

const program = () => ({ source: editor.state.doc.toString(), level: level.value });

/** Compiles what is in the editor, and shows the outcome. Gives nothing if it has changed meanwhile. */
async function build() {
  const { doc } = editor.state;
  const status = element('status');
  status.classList.add('busy');
  try {
    const result = await compile(program(), chosen('view') === 'wat');
    if (editor.state.doc !== doc) return undefined;
    const { bytes, ms, wat, messages } = result;
    showMessages(editor, messages);
    setText(watViewer, wat ?? '');
    status.className = bytes ? '' : 'bad';
    if (bytes) status.textContent = `${formatBytes(bytes.length)}, compiled in ${Math.ceil(ms)} ms`;
    else status.replaceChildren(...wordsOf(messages[0]));
    URL.revokeObjectURL(download.href);
    download.hidden = !bytes;
    if (bytes) download.href = URL.createObjectURL(new Blob([bytes], { type: 'application/wasm' }));
    return result;
  } catch (/** @type {any} */ error) {
    if (!(error instanceof Superseded)) Object.assign(status, { className: 'bad', textContent: error.message });
    return undefined;
  }
}

/** @param {boolean} running */
function setRunning(running) {
  isRunning = running;
  element('run').textContent = running ? 'Stop' : 'Run';
}

/** Ends the run in progress. */
function halt() {
  turn++;
  stop();
  if (isRunning) showVerdict('Stopped.', 'bad');
  setRunning(false);
}

async function restart() {
  halt();
  const mine = turn;
  clearTimeout(pause);
  setRunning(true);
  element('from-link').hidden = true;
  await activity;
  clearResults();
  showVerdict('Compiling…');
  const { source } = program();
  void remember();
  const result = await build();
  if (mine !== turn) return;
  element('results').classList.remove('stale');
  if (result?.bytes) await (activity = run({ js: source, wasm: result.bytes }));
  else showVerdict(result ? 'Fix the error to run it.' : 'Press Run to try again.', result ? 'bad' : '');
  if (mine === turn) setRunning(false);
}

/** Keeps edits in the address, so that reloading loses none. */
async function remember() {
  history.replaceState(null, '', sample.value ? location.pathname : await toFragment(program()));
}

function onChange() {
  sample.value = program().source;
  if (sample.selectedIndex < 0) sample.value = '';
  link.hidden = true;
  element('share').textContent = 'Share';
  element('results').classList.add('stale');
  if (!isRunning) showVerdict('Press Run to try the change.');
  clearTimeout(pause);
  pause = setTimeout(() => (remember(), build()), TYPING_PAUSE_MS);
}

/** @param {string} source */
function openSample(source) {
  setText(editor, source);
  void restart();
}

async function openAddress() {
  const shared = await fromFragment(location.hash).catch(() => null);
  element('bad-link').hidden = shared !== null;
  if (!shared) return openSample(sample.options[1].value);

  halt();
  await activity;
  if ([...level.options].some(({ value }) => value === shared.level)) level.value = shared.level;
  setText(editor, shared.source);
  // The compiler evaluates a module's initialization, so even compiling waits for the reader.
  clearTimeout(pause);
  clearResults();
  setText(watViewer, '');
  element('messages').replaceChildren(create('li', 'note', 'Remarks appear after a compile.'));
  element('results').classList.remove('stale');
  download.hidden = true;
  element('from-link').hidden = false;
  Object.assign(element('status'), { className: '', textContent: 'Not compiled yet' });
  showVerdict('Press Run when you have read the code.');
}

async function share() {
  const isTooLong = new Blob([program().source]).size > MAX_SOURCE_BYTES;
  if (isTooLong) return void (element('share').textContent = 'Too long to share');
  link.value = new URL(await toFragment(program()), location.href).href;
  link.hidden = false;
  link.select();
  // Where the clipboard is refused, the selected link is there to copy.
  await navigator.clipboard?.writeText(link.value).then(
    () => (element('share').textContent = 'Copied'),
    () => {},
  );
}

sample.onchange = () => openSample(sample.value);
level.onchange = onChange;
element('run').onclick = () => {
  if (isRunning) return halt();
  element('results').scrollIntoView({ block: 'nearest' });
  void restart();
};
element('share').onclick = share;
element('view').onchange = () => {
  for (const view of ['messages', 'wat']) element(view).hidden = view !== chosen('view');
  if (chosen('view') === 'wat' && watViewer.state.doc.length === 0) void build();
};
addEventListener('hashchange', openAddress);
void openAddress();
