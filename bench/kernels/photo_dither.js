// Equalizes, resizes and dithers the host's RGBA picture, as a printer driver does.
export function equalize(pixels) {
  const histogram = new Uint32Array(256);
  for (let i = 0; i < pixels.length; i += 4) {
    histogram[Math.round(0.299 * pixels[i] + 0.587 * pixels[i + 1] + 0.114 * pixels[i + 2])]++;
  }
  const table = new Uint8Array(256);
  let seen = 0;
  for (let level = 0; level < 256; level++) {
    seen += histogram[level];
    table[level] = Math.floor((seen * 255) / (pixels.length / 4));
  }
  for (let i = 0; i < pixels.length; i += 4) {
    for (let c = 0; c < 3; c++) pixels[i + c] = table[pixels[i + c]];
  }
}

export function resize(source, width, height, target, newWidth, newHeight) {
  for (let y = 0; y < newHeight; y++) {
    const sy = (y * (height - 1)) / (newHeight - 1);
    const y0 = Math.floor(sy), y1 = Math.min(y0 + 1, height - 1), fy = sy - y0;
    for (let x = 0; x < newWidth; x++) {
      const sx = (x * (width - 1)) / (newWidth - 1);
      const x0 = Math.floor(sx), x1 = Math.min(x0 + 1, width - 1), fx = sx - x0;
      for (let c = 0; c < 4; c++) {
        const top = source[(y0 * width + x0) * 4 + c] * (1 - fx) + source[(y0 * width + x1) * 4 + c] * fx;
        const bottom = source[(y1 * width + x0) * 4 + c] * (1 - fx) + source[(y1 * width + x1) * 4 + c] * fx;
        target[(y * newWidth + x) * 4 + c] = top * (1 - fy) + bottom * fy;
      }
    }
  }
}

export function dither(pixels, width, height) {
  const gray = new Float32Array(width * height);
  for (let i = 0; i < gray.length; i++) gray[i] = (pixels[i * 4] + pixels[i * 4 + 1] + pixels[i * 4 + 2]) / 3;
  let dots = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const i = y * width + x;
      const ink = gray[i] < 128 ? 0 : 255;
      const error = gray[i] - ink;
      if (x + 1 < width) gray[i + 1] += (error * 7) / 16;
      if (y + 1 < height) {
        if (x > 0) gray[i + width - 1] += (error * 3) / 16;
        gray[i + width] += (error * 5) / 16;
        if (x + 1 < width) gray[i + width + 1] += error / 16;
      }
      pixels[i * 4] = pixels[i * 4 + 1] = pixels[i * 4 + 2] = ink;
      if (ink === 0) dots++;
    }
  }
  return dots;
}
