// The speeds as SVG: a row for each engine in each suite, with a dot for each case on a logarithmic axis.

import { figuresOf, formats, geomean, rightOf } from './figures.js';
import { isOurs } from './labels.js';

const [WIDTH, LEFT, RIGHT, TOP, ROW] = [890, 228, 700, 64, 24];
const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --grid: #d8dee4; --jz: #0969da; --peer: #6e7781; font: 13px system-ui, sans-serif }
  @media (prefers-color-scheme: dark) { svg { --paper: #0d1117; --ink: #e6edf3; --grid: #30363d; --jz: #58a6ff; --peer: #9198a1 } }
  .paper { fill: var(--paper, #fff) } text { fill: var(--ink) } line { stroke: var(--grid) } .node { stroke: var(--ink) }
  .jz { fill: var(--jz) } .peer { fill: var(--peer) } circle { opacity: 0.45 }`;

const escaped = (words) => words.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const text = (x, y, words, attributes = '') => `<text x="${x}" y="${y + 4}" ${attributes}>${escaped(words)}</text>`;

export function chart({ node, suites }, labels) {
  const speeds = suites.flatMap(({ cases }) => labels.flatMap((label) => figuresOf(cases, label, 'speed')));
  const low = Math.floor(Math.log2(Math.min(0.5, ...speeds)));
  const high = Math.ceil(Math.log2(Math.max(2, ...speeds)));
  const xOf = (speed) => Math.round(LEFT + ((Math.log2(speed) - low) / (high - low)) * (RIGHT - LEFT));

  const marks = [];
  let y = TOP - ROW;
  for (const { name, cases } of suites) {
    marks.push(text(12, (y += ROW * 1.25), name, 'font-weight="600"'));
    for (const label of labels) {
      const values = figuresOf(cases, label, 'speed');
      if (values.length === 0) continue;
      const middle = geomean(values);
      y += ROW;
      const dots = values.map((speed) => `<circle cx="${xOf(speed)}" cy="${y}" r="4"/>`).join('');
      const bar = `<rect x="${xOf(middle) - 2}" y="${y - 10}" width="4" height="20"/>`;
      marks.push(
        text(24, y, label),
        `<g class="${isOurs(label) ? 'jz' : 'peer'}">${dots}${bar}</g>`,
        text(RIGHT + 58, y, formats.speed(middle), 'text-anchor="end" font-weight="600"'),
        text(WIDTH - 12, y, `${rightOf(cases, label)} right`, 'text-anchor="end"'),
      );
    }
  }

  const grid = Array.from({ length: high - low + 1 }, (_, step) => {
    const speed = 2 ** (low + step);
    const x = xOf(speed);
    const tick = speed === 1 ? 'Node' : speed > 1 ? `${speed}×` : `1/${1 / speed}`;
    const line = `<line x1="${x}" x2="${x}" y1="${TOP}" y2="${y + 14}"${speed === 1 ? ' class="node"' : ''}/>`;
    return line + text(x, TOP - 12, tick, 'text-anchor="middle"');
  });
  const title = `Speed against Node ${node}; further right is faster. A dot is a case, and the bar is the geomean.`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" viewBox="0 0 ${WIDTH} ${y + ROW}" role="img">`,
    `<title>${escaped(title)}</title><style>${STYLE}</style><rect class="paper" width="100%" height="100%"/>`,
    text(12, 18, title),
    ...grid,
    ...marks,
    '</svg>\n',
  ].join('\n');
}
