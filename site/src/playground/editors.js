// The two CodeMirror views: the source, and the WAT. Their colours are in the style sheet.

import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { StreamLanguage, bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, lintKeymap } from '@codemirror/lint';
import { EditorState } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';

/**
 * @param {HTMLElement} parent
 * @param {{ onChange: () => void, onRun: () => void }} listeners
 */
export function createEditor(parent, { onChange, onRun }) {
  const runKey = { key: 'Mod-Enter', run: () => (onRun(), true) };
  return new EditorView({
    parent,
    extensions: [
      lintGutter(),
      lineNumbers(),
      history(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      // Code from a link cannot hide past the edge, or behind invisible characters.
      EditorView.lineWrapping,
      highlightSpecialChars(),
      javascript(),
      syntaxHighlighting(classHighlighter),
      keymap.of([runKey, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ 'aria-label': 'JavaScript source' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
    ],
  });
}

const wat = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^(;;.*|\(;.*?;\))/)) return 'comment';
    if (stream.match(/^"(\\.|[^"\\])*"/)) return 'string';
    if (stream.match(/^\$("[^"]*"|[^\s()]+)/)) return 'propertyName';
    if (stream.match(/^-?\d[^\s()]*/)) return 'number';
    if (stream.match(/^(module|func|export|import|param|result|loop|block|if|else|end)(?![\w.])/)) return 'keyword';
    if (!stream.match(/^[\w.]+/)) stream.next();
    return null;
  },
});

/** @param {HTMLElement} parent */
export function createWatViewer(parent) {
  const attributes = EditorView.contentAttributes.of({ 'aria-label': 'WebAssembly text' });
  return new EditorView({
    parent,
    extensions: [
      wat,
      syntaxHighlighting(classHighlighter),
      EditorState.readOnly.of(true),
      keymap.of(defaultKeymap),
      attributes,
    ],
  });
}

/** @type {(view: EditorView, text: string) => void} */
export function setText(view, text) {
  view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, selection: { anchor: 0 } });
  view.scrollDOM.scrollTo(0, 0);
}
