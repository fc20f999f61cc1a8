// What the image filter works on: a painted field of sunflowers, or a picture of the reader's, which stays in the page.

import { PICTURE_SIZE } from './catalog.js';

/** @param {(context: OffscreenCanvasRenderingContext2D) => void} paint On a square from 0 to 1. */
function pixelsOf(paint) {
  const canvas = new OffscreenCanvas(PICTURE_SIZE, PICTURE_SIZE);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.scale(PICTURE_SIZE, PICTURE_SIZE);
  context.fillStyle = '#fff';
  context.fillRect(0, 0, 1, 1);
  paint(context);
  return context.getImageData(0, 0, PICTURE_SIZE, PICTURE_SIZE).data;
}

/**
 * The middle square of an image file.
 * @param {Blob} file
 */
export async function readPicture(file) {
  const image = await createImageBitmap(file);
  const side = Math.min(image.width, image.height);
  return pixelsOf((context) =>
    context.drawImage(image, (image.width - side) / 2, (image.height - side) / 2, side, side, 0, 0, 1, 1),
  );
}

export function sunflowers() {
  let seed = 7;
  const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
  return pixelsOf((context) => {
    /** @type {(colour: string, x: number, y: number, length: number, width: number, angle?: number) => void} */
    const dab = (colour, x, y, length, width, angle = 0) => {
      context.beginPath();
      context.ellipse(x, y, length, width, angle, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle: colour }).fill();
    };
    const sky = context.createLinearGradient(0, 0, 0, 0.7);
    sky.addColorStop(0, '#2266cc');
    sky.addColorStop(1, '#cceeff');
    Object.assign(context, { fillStyle: sky }).fillRect(0, 0, 1, 1);
    for (let blade = 0; blade < 2500; blade++) {
      const y = 0.66 + 0.38 * random();
      dab(
        `hsl(${95 + 30 * random()} 55% ${72 - 45 * y + 14 * random()}%)`,
        random(),
        y,
        0.035,
        0.004,
        1.3 + 0.6 * random(),
      );
    }
    for (const [x, y, size] of [
      [0.16, 0.56, 0.15],
      [0.84, 0.62, 0.17],
      [0.5, 0.34, 0.28],
    ]) {
      dab('#2c5e22', x, y + 0.5, size / 14, 0.5);
      for (let petal = 0; petal < 55; petal++) {
        const [angle, reach] = [2.39996 * petal, size * (0.72 - petal / 400)];
        const colour = `hsl(${34 + petal / 4 + 6 * random()} 98% ${40 + petal / 3}%)`;
        dab(colour, x + reach * Math.cos(angle), y + reach * Math.sin(angle), size * 0.32, size * 0.085, angle);
      }
      dab('#3a1f0e', x, y, size * 0.42, size * 0.42);
      for (let grain = 0; grain < 300; grain++) {
        const [angle, reach] = [2.39996 * grain, size * 0.4 * Math.sqrt(grain / 300)];
        dab(
          `hsl(30 70% ${22 + grain / 12}%)`,
          x + reach * Math.cos(angle),
          y + reach * Math.sin(angle),
          size / 60,
          size / 60,
        );
      }
    }
  });
}
