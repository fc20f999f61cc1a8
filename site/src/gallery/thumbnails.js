// The gallery's pictures are frames that the compiled examples make as the page loads.

import { element } from '../dom.js';
import { Requests } from '../requests.js';
import { EXAMPLES, defaultsOf } from './catalog.js';
import { draw } from './draw.js';
import { sunflowers } from './picture.js';

const worker = new Requests(new Worker('frame-worker.js', { type: 'module' }));
for (const example of EXAMPLES) {
  const { name } = example;
  const input = { time: 0, values: defaultsOf(example), picture: name === 'image-filter' ? sunflowers() : undefined };
  const { frame } = await worker.call('frame', name, 'wasm', input);
  draw(element(name, HTMLCanvasElement), frame, input);
  element(name).classList.add('drawn');
}
