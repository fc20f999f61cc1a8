// Lays out a tree as a treemap and as circles.
import { hierarchy, pack, treemap } from 'd3-hierarchy';
import { prng, mixRounded } from './_util.js';

const grow = (next, depth) =>
  depth ? { children: Array.from({ length: 5 }, () => grow(next, depth - 1)) } : { size: 1 + next(99) };

export function run(n) {
  const next = prng(308);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const root = hierarchy(grow(next, 4)).sum((node) => node.size ?? 0).sort((a, b) => b.value - a.value);
    for (const leaf of treemap().size([900, 600])(root).leaves()) h = mixRounded(h, leaf.x1, 10);
    for (const leaf of pack().size([900, 600])(root).leaves()) h = mixRounded(h, leaf.r, 10);
  }
  return h >>> 0;
}
