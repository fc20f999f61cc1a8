import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target', 'dist'] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { 'no-unused-vars': ['error', { argsIgnorePattern: '^_' }] },
  },
  {
    // `tsc` checks names against the declarations of the intrinsics. An initial value keeps a variable to one type.
    files: ['runtime-js/{builtins,core}/**'],
    rules: { 'no-undef': 'off', 'no-useless-assignment': 'off' },
  },
  {
    // What a program can patch must not decide what a built-in does.
    files: ['runtime-js/builtins/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        'ForOfStatement',
        'ArrayPattern',
        'ArrayExpression > SpreadElement',
        'ClassBody',
      ],
    },
  },
  {
    // Programs that test the compiler do strange things on purpose. Only their names are checked.
    files: ['tests/programs/**', 'bootstrap/tests/self/**', '{proptests,fuzz}/findings/**'],
    rules: {
      ...Object.fromEntries(Object.keys(js.configs.recommended.rules).map((rule) => [rule, 'off'])),
      'no-undef': 'error',
    },
  },
  { files: ['bootstrap/tests/self/**'], languageOptions: { globals: { INPUTS: 'readonly' } } },
];
