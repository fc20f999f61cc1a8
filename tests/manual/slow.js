// The commands of the manual that `npm test` cannot simply run to their end. The first entry that matches counts.
//
// | Key | Meaning |
// |---|---|
// | `reduce` | `npm test` runs the smaller command that this gives, and `npm run test:manual:full` the real one |
// | `files` | What stands in for a download when the smaller command runs |
// | `isSlow` | `npm test` checks that the scripts, files and targets that it names exist, and the full run runs it |
// | `until` | It never ends, and is stopped once it has printed this |
// | `needs` | A tool that jz does not install, without which the test is reported as skipped |
// | `after` | A command from another place in the manual, which the full run runs first |
// | `prints` | In the full run this output means success, whatever the exit status |

const withOption = (command, option, value) =>
  command.replace(new RegExp(` ${option} \\S+`), '').replace(/(?= -- |$)/, ` ${option} ${value}`);

const withPattern = (command, pattern) => command.replace(/run\.js(?: [^-]\S*)?/, `run.js ${pattern}`);

/** One case at one size. `--check` goes, as a test must not depend on a time. */
const oneBuiltIn = (command) =>
  withOption(withOption(withPattern(command.replace(' --check', ''), 'Map.has'), '--sizes', 16), '--time', 0);

const TEST262 = {
  after: 'git clone --depth 1 https://github.com/tc39/test262',
  reduce: (command) => command.replace(/ --expected \S+/, ''),
  files: {
    'test262/features.txt': '',
    'test262/harness/sta.js': '',
    'test262/harness/assert.js': 'function assert(holds) { if (!holds) throw new Error(); }',
    'test262/test/language/expressions/sum.js': 'assert(1 + 1 === 2);',
    'test262/test/built-ins/Array/length.js': 'assert([0].length === 1);',
  },
};

const SPECIAL = [
  { match: /^jz .*--watch/, until: /watching for changes/ },
  { match: /^(wasm2c|cc|\.\/lowpass)\b/, needs: 'wabt' },
  { match: /\| dot /, reduce: (command) => command.split(' | ')[0] },

  // Benchmarks
  {
    match: /^npm run bench( |$)/,
    reduce: (command) => withOption(command.replace(/npm run bench( --)?/, 'node bench/run.js fft_filter --rounds 0'), '--engines', 'jz'),
  },
  { match: /^node bench\/run\.js/, reduce: (command) => withOption(withPattern(command, 'fft_filter'), '--rounds', 1) },
  { match: /^node bench\/builtins\/run\.js/, reduce: oneBuiltIn },
  { match: /^node bench\/scaling\//, reduce: (command) => withOption(command, '--kilobytes', 1), needs: 'GNU time' },
  { match: /^node bench\/examples\//, reduce: () => 'node bench/examples/run.js matrices --rounds 1' },
  { match: /^node bench\/(launch|builtins\/coverage)/, isSlow: true },

  // Campaigns
  { match: /^target\/release\/campaign(?!.*\.js)/, reduce: (command) => withOption(command, '--count', 1) },
  { match: /^target\/release\/test262.* --expected/, ...TEST262 },
  // Some of its tests are known to fail.
  { match: /^target\/release\/test262/, ...TEST262, prints: /\d+\.\d+%/ },

  // Builds, installs and the other tests
  { match: /^npm run site$/, isSlow: true, until: /Open http/ },
  { match: /^npm run example$/, reduce: () => 'node examples/run.js' },
  { match: /^(cd \S+ && )?(npm|cargo|git|node scripts|\.ci\/run)\b/, isSlow: true },
];

export const treatmentOf = (command) => SPECIAL.find(({ match }) => match.test(command)) ?? {};
