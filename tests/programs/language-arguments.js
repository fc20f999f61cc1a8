// `arguments` is made only where it has to be. Functions from `Function` are sloppy, unlike this module.
const sum = (...terms) => terms.reduce((total, term) => total + term, 0);

function counts() {
  return [arguments.length, arguments[1], arguments[5], arguments[-1], arguments['length']];
}

function forwards() {
  return [sum.apply(null, arguments), [].slice.call(arguments, 1), [].slice.call(arguments, -1), arguments.length];
}

function forwardsToImpostor() {
  const kept = [];
  const impostor = {
    apply(_, object) {
      kept.push(object);
      object[0] += 10;
      object.length = 7;
    },
  };
  impostor.apply(null, arguments);
  impostor.apply(null, arguments);
  return [kept[0] === kept[1], Array.isArray(kept[0]), arguments[0], arguments.length];
}

const linked = Function('a', 'b', 'a = 5; arguments[1] = 6; return [arguments[0], b, arguments.length];');
const linkedThroughApply = Function('a', '({ apply(_, object) { object[0] = 9; } }).apply(0, arguments); return a;');
const unlinked = Function(
  'a',
  'b',
  `delete arguments[0];
  arguments[0] = 7;
  Object.defineProperty(arguments, 1, { value: 8, writable: false });
  const frozen = b;
  b = 9;
  return [a, arguments[0], frozen, b, arguments[1]];`,
);

export function main() {
  return JSON.stringify([
    counts(1, 2),
    forwards(1, 2, 3),
    forwardsToImpostor(1),
    linked(1, 2),
    linked(1),
    linkedThroughApply(1),
    unlinked(1, 2),
  ]);
}
