// Puts a frame on a canvas. Nothing here is timed.

/** @typedef {import('./catalog.js').Frame} Frame */
/** @typedef {CanvasRenderingContext2D} Context */

const BACKGROUND = '#0c0f1a';

/**
 * @param {HTMLCanvasElement} canvas A square.
 * @param {Frame} frame
 * @param {import('./catalog.js').Input} input
 */
export function draw(canvas, { pixels, samples, scene }, { time, picture }) {
  const context = /** @type {Context} */ (canvas.getContext('2d'));
  // From here on, the canvas reaches from -1 to 1.
  const half = canvas.width / 2;
  context.setTransform(half, 0, 0, half, half, half);
  Object.assign(context, { fillStyle: BACKGROUND, lineCap: 'round', lineJoin: 'round', imageSmoothingQuality: 'high' });
  context.fillRect(-1, -1, 2, 2);

  if (samples) drawSound(context, samples);
  if (scene) drawArm(context, scene, time);
  if (pixels && scene) context.drawImage(toImage(pixels), 0.46, 0.46, 0.5, 0.5);
  else if (pixels) context.drawImage(toImage(pixels), -1, -1, 2, 2);
  if (picture) drawOriginal(context, toImage(picture), 0.4 + 0.3 * Math.sin(time / 2));
}

const scratch = document.createElement('canvas');

/** @param {Uint8ClampedArray<ArrayBuffer>} pixels */
function toImage(pixels) {
  const size = Math.sqrt(pixels.length / 4);
  if (scratch.width !== size) scratch.width = scratch.height = size;
  scratch.getContext('2d')?.putImageData(new ImageData(pixels, size), 0, 0);
  return scratch;
}

/** @type {(context: Context, colour: string, width: number, points: number[][]) => void} */
function line(context, colour, width, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke();
}

/** @type {(context: Context, colour: string, circle: number[]) => void} */
function disc(context, colour, [x, y, radius]) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: colour }).fill();
}

/** @type {(context: Context, image: HTMLCanvasElement, share: number) => void} */
function drawOriginal(context, image, share) {
  context.drawImage(image, 0, 0, share * image.width, image.height, -1, -1, 2 * share, 2);
  line(
    context,
    '#fff',
    0.008,
    [-1, 1].map((y) => [2 * share - 1, y]),
  );
}

/** @type {(context: Context, scene: NonNullable<Frame['scene']>, time: number) => void} */
function drawArm(context, { path, obstacles }, time) {
  const joints = (/** @type {number[]} */ pose) => [[0, 0], pose.slice(0, 2), pose.slice(2)];
  const ghosts = path.filter((_, index) => index % 3 === 0 || index === path.length - 1);
  // The lower right corner is left for the map.
  context.save();
  context.transform(0.88, 0, 0, 0.88, -0.12, -0.12);
  for (const pose of ghosts) line(context, '#9d8cff48', 0.008, joints(pose));
  line(
    context,
    '#4fd1e8',
    0.008,
    ghosts.map((pose) => pose.slice(2)),
  );
  for (const obstacle of obstacles) disc(context, '#f47262', obstacle);
  const arm = joints(path[Math.round(((path.length - 1) * (1 - Math.cos(0.7 * time + 1))) / 2)]);
  line(context, '#eef0fa', 0.06, arm);
  for (const joint of arm) disc(context, '#5b43e6', [...joint, 0.018]);
  context.restore();
}

/** @type {(context: Context, samples: Float32Array) => void} */
function drawSound(context, samples) {
  const [rows, length] = [16, 600];
  for (let row = 0; row < rows; row++) {
    const points = Array.from(samples.subarray(row * length, (row + 1) * length), (sample, at) => [
      1.76 * (at / length - 0.5),
      1.6 * (row / (rows - 1) - 0.5) - 0.5 * sample * Math.sin((Math.PI * at) / length),
    ]);
    line(context, `hsl(${255 - 4.5 * row} 90% 72%)`, 0.006, points);
  }
}
