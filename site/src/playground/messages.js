// The compiler's errors and remarks: at their lines in the editor, and as a list.

import { setDiagnostics } from '@codemirror/lint';
import { create, element } from '../dom.js';

/** @typedef {import('@codemirror/view').EditorView} EditorView */
/** @typedef {import('./compile-worker.js').Message} Message */

/**
 * The word or character that a message points at. Its column counts code points, and the editor's code units.
 * @param {EditorView} editor
 * @param {Message} message
 */
function rangeOf({ state }, { line = 1, column = 1 }) {
  const { from: start, to: end, text } = state.doc.line(Math.min(line, state.doc.lines));
  const from = start + [...text].slice(0, column - 1).join('').length;
  return { from, to: Math.max(state.wordAt(from)?.to ?? 0, Math.min(from + 1, end)) };
}

/**
 * Its text, with what is in backticks as code.
 * @param {Message} message
 */
export const wordsOf = ({ message }) =>
  message.split('`').map((part, index) => (index % 2 ? create('code', '', part) : part));

/**
 * @param {EditorView} editor
 * @param {Message} message
 */
function listItem(editor, message) {
  const { severity, line, rendered } = message;
  const details = create('details', '', create('summary', '', ...wordsOf(message)), create('pre', '', rendered));
  const place = create('button', 'place', line ? `Line ${line}` : severity);
  place.disabled = !line;
  place.onclick = () => {
    const { from, to } = rangeOf(editor, message);
    editor.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    editor.focus();
  };
  return create('li', severity, place, details);
}

/**
 * @param {EditorView} editor
 * @param {Message[]} messages
 */
export function showMessages(editor, messages) {
  const diagnostics = messages
    .filter(({ line }) => line)
    .map((message) => ({
      ...rangeOf(editor, message),
      severity: message.severity === 'remark' ? /** @type {const} */ ('info') : message.severity,
      message: message.message,
      source: message.code,
    }));
  editor.dispatch(setDiagnostics(editor.state, diagnostics));
  const items = messages.map((message) => listItem(editor, message));
  element('messages').replaceChildren(
    ...(items.length > 0 ? items : [create('li', 'note', 'The optimizer declined nothing.')]),
  );
}
