// Mistakes that someone could make, for `planted.js`. Each replaces a text that its file has once.

/** @type {{ name: string, what: string, file: string, right: string, wrong: string, target?: string }[]} */
export const FAULTS = [
  {
    name: 'rule',
    what: 'x + 0 is x, even for -0',
    file: 'compiler/opt/src/rules/floats.rules',
    right: '(f64.add ?x 0.0) => ?x if (no-negative-zero ?x))',
    wrong: '(f64.add ?x 0.0) => ?x)',
  },
  {
    name: 'bounds',
    what: 'Checks that are merged miss the last index',
    file: 'compiler/opt/src/loops/checks.rs',
    right: '(least - own, most - least)',
    wrong: '(least - own, (most - least - 1).max(0))',
  },
  {
    name: 'guard',
    what: 'A check that moves before its loop forgets the offset in a[i + k]',
    file: 'compiler/opt/src/loops/predicate.rs',
    right: 'at.with(I32Add, last, offset.into())',
    wrong: 'at.with(I32Add, last, (offset & 0).into())',
  },
  {
    name: 'alias',
    what: 'A new object is taken to differ from any reference that is loaded later',
    file: 'compiler/opt/src/memory/alias.rs',
    right: 'a != b && (second.allocates() || is_older(b))',
    wrong: 'a != b && (second.allocates() || true)',
  },
  {
    name: 'effects',
    what: 'A store is dropped as overwritten though a throw may come first',
    file: 'compiler/opt/src/memory/dead_stores.rs',
    right: ' || cx.effects.may_throw(inst.op) =>',
    wrong: ' =>',
  },
  {
    name: 'vectorizer',
    what: 'The last lane is left out of the test for dependences',
    file: 'compiler/opt/src/vectorize/dependence.rs',
    right: 'let most = lanes as i64 - 1;',
    wrong: 'let most = (lanes as i64 - 2).max(1);',
  },
  {
    name: 'root',
    what: 'A boxed value is not a root of the collector',
    file: 'compiler/wasm/src/lower/roots.rs',
    right: 'matches!(function.ty(*value), Ty::Ref | Ty::Any)',
    wrong: 'matches!(function.ty(*value), Ty::Ref)',
  },
  {
    name: 'narrowing',
    what: 'Inference rules out NaN where a comparison has failed',
    file: 'compiler/infer/src/analysis/narrow.rs',
    right: 'Range::new(lo, hi, true, !holds, true)',
    wrong: 'Range::new(lo, hi, true, false, true)',
  },
  {
    name: 'codec',
    what: 'An element that changed from 0 to -0 is not written back',
    file: 'runtime-js/interop/loans.js',
    right: '!Object.is(value, before[index])',
    wrong: 'value !== before[index]',
    target: 'codec',
  },
  {
    name: 'range',
    what: 'The range of a remainder is one too small',
    file: 'compiler/ir/src/range.rs',
    right: '(other.magnitude() - 1.0).max(0.0)',
    wrong: '(other.magnitude() - 2.0).max(0.0)',
  },
];
