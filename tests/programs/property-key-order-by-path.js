// Keys that only some paths add keep their place among those that all paths do.
const trailing = (n) => { const o = { x: n, y: 2 }; if (n & 1) o.z = 3; return o; };
const between = (n) => { const o = { x: n, y: 2 }; if (n & 1) o.z = 3; o.w = 4; return o; };
const either = (n) => { const o = { x: n }; if (n & 1) { o.a = 1; o.b = 2; } else { o.b = 3; o.a = 4; } o.c = 5; return o; };
const leading = (n) => { const o = {}; if (n & 1) o.first = 1; o.x = n; if (n & 2) o.y = 2; o.z = 3; return o; };
const twice = (n) => { const o = { x: n, y: 2 }; if (n & 1) o.z = 3; o.w = 4; o.z = 5; return o; };
const again = (n) => { const o = { x: n, y: 2 }; if (n & 1) o.z = 3; if (n & 2) delete o.x; o.x = 6; return o; };
const early = (n) => { const o = { x: n }; if (n & 1) { o.z = 1; o.y = 2; return o; } o.y = 3; return o; };
function Point(n) { this.x = n; if (n & 1) this.z = 3; this.y = 2; if (n & 2) this.t = 4; }
export function main() {
  const out = [];
  for (let n = 0; n < 4; n++) {
    const made = [trailing(n), between(n), either(n), leading(n), twice(n), again(n), early(n), new Point(n)];
    out.push(JSON.stringify(made), Object.keys(trailing(n)).join(), Object.values(between(n)).join());
  }
  return out.join('\n');
}
