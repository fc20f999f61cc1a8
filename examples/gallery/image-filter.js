// Turns a picture into a cartoon: it blurs away the detail, flattens the colours and draws the edges in ink.

/** @param {number} radius */
function gaussian(radius) {
  const weights = [];
  for (let offset = -radius; offset <= radius; offset++)
    weights.push(Math.exp((-2 * offset * offset) / (radius * radius)));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

/**
 * Blurs one channel along its rows, then along its columns.
 * @param {Float32Array} plane
 * @param {number} width
 * @param {number} height
 * @param {number} radius
 */
function blur(plane, width, height, radius) {
  const weights = gaussian(radius);
  const across = new Float32Array(plane.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let sum = 0;
      for (let k = -radius; k <= radius; k++) {
        sum += weights[k + radius] * plane[y * width + Math.min(width - 1, Math.max(0, x + k))];
      }
      across[y * width + x] = sum;
    }
  }
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let sum = 0;
      for (let k = -radius; k <= radius; k++) {
        sum += weights[k + radius] * across[Math.min(height - 1, Math.max(0, y + k)) * width + x];
      }
      plane[y * width + x] = sum;
    }
  }
}

/**
 * The strength of the edge at each pixel, by Sobel's operator.
 * @param {Float32Array} plane
 * @param {number} width
 * @param {number} height
 */
function edges(plane, width, height) {
  const strength = new Float32Array(plane.length);
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      const at = y * width + x;
      const [above, below] = [at - width, at + width];
      const dx =
        plane[above + 1] +
        2 * plane[at + 1] +
        plane[below + 1] -
        plane[above - 1] -
        2 * plane[at - 1] -
        plane[below - 1];
      const dy =
        plane[below - 1] + 2 * plane[below] + plane[below + 1] - plane[above - 1] - 2 * plane[above] - plane[above + 1];
      strength[at] = Math.sqrt(dx * dx + dy * dy);
    }
  }
  return strength;
}

/**
 * @param {Uint8ClampedArray} pixels RGBA, changed in place.
 * @param {number} width
 * @param {number} height
 * @param {number} radius Of the blur, from 1.
 * @param {number} levels Of each colour, from 2.
 */
export function cartoon(pixels, width, height, radius, levels) {
  const planes = [0, 1, 2].map((channel) => {
    const plane = new Float32Array(width * height);
    for (let i = 0; i < plane.length; i++) plane[i] = pixels[4 * i + channel];
    blur(plane, width, height, radius);
    return plane;
  });

  const [red, green, blue] = planes;
  const brightness = red.map((value, i) => 0.299 * value + 0.587 * green[i] + 0.114 * blue[i]);
  const ink = edges(brightness, width, height);

  const step = 255 / (levels - 1);
  planes.forEach((plane, channel) => {
    for (let i = 0; i < plane.length; i++) {
      const paper = Math.min(1, Math.max(0, 2 - (ink[i] * radius) / 130));
      pixels[4 * i + channel] = Math.round(plane[i] / step) * step * paper;
    }
  });
}
