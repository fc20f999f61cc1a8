// Makes a terrain from gradient noise, takes a median, and finds its islands and the distance to their coasts.
const permutation = new Uint8Array(512).map((_, i) => ((i & 255) * 167 + 13) & 255);
const fade = (t) => t * t * t * (t * (t * 6 - 15) + 10);
const lerp = (a, b, t) => a + t * (b - a);
const gradient = (hash, x, y) => (hash & 1 ? x : -x) + (hash & 2 ? y : -y);

function noise(x, y) {
  const xi = Math.floor(x) & 255, yi = Math.floor(y) & 255;
  x -= Math.floor(x);
  y -= Math.floor(y);
  const a = permutation[xi] + yi, b = permutation[xi + 1] + yi;
  const top = lerp(gradient(permutation[a], x, y), gradient(permutation[b], x - 1, y), fade(x));
  const bottom = lerp(gradient(permutation[a + 1], x, y - 1), gradient(permutation[b + 1], x - 1, y - 1), fade(x));
  return lerp(top, bottom, fade(y));
}

function median(image, size) {
  const result = image.slice(), window = new Uint8Array(9);
  for (let y = 1; y < size - 1; y++) {
    for (let x = 1; x < size - 1; x++) {
      let count = 0;
      for (let dy = -1; dy <= 1; dy++) {
        for (let dx = -1; dx <= 1; dx++) {
          const value = image[(y + dy) * size + x + dx];
          let at = count++;
          for (; at > 0 && window[at - 1] > value; at--) window[at] = window[at - 1];
          window[at] = value;
        }
      }
      result[y * size + x] = window[4];
    }
  }
  return result;
}

const DX = [1, -1, 0, 0], DY = [0, 0, 1, -1];

function islands(image, size) {
  const labels = new Int32Array(size * size), queue = new Int32Array(size * size);
  let count = 0;
  for (let start = 0; start < labels.length; start++) {
    if (labels[start] || image[start] < 128) continue;
    let head = 0, tail = 0;
    labels[(queue[tail++] = start)] = ++count;
    while (head < tail) {
      const cell = queue[head++], x = cell % size, y = Math.floor(cell / size);
      for (let d = 0; d < 4; d++) {
        const nx = x + DX[d], ny = y + DY[d];
        if (nx < 0 || ny < 0 || nx >= size || ny >= size) continue;
        const next = ny * size + nx;
        if (!labels[next] && image[next] >= 128) labels[(queue[tail++] = next)] = count;
      }
    }
  }
  return count;
}

function inland(image, size) {
  const distance = Float32Array.from(image, (height) => (height < 128 ? 0 : Infinity));
  for (let i = size + 1; i < distance.length; i++) {
    distance[i] = Math.min(distance[i], distance[i - 1] + 1, distance[i - size] + 1, distance[i - size - 1] + Math.SQRT2);
  }
  return distance.reduce((most, value) => (value > most && value < Infinity ? value : most), 0);
}

export function run(n) {
  let hash = 0;
  for (let map = 0; map < 6; map++) {
    const heights = new Uint8ClampedArray(n * n);
    for (let y = 0; y < n; y++) {
      for (let x = 0; x < n; x++) {
        let sum = 0;
        for (let octave = 0, scale = 1; octave < 4; octave++, scale *= 2) sum += noise((x * scale) / 32 + map, (y * scale) / 32) / scale;
        heights[y * n + x] = 128 + sum * 100;
      }
    }
    const smooth = median(heights, n);
    hash = (hash * 31 + islands(smooth, n) + Math.floor(inland(smooth, n) * 16)) >>> 0;
  }
  return hash;
}
