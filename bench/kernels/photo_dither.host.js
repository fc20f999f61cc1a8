export function drive({ equalize, resize, dither }, n) {
  const width = n * 4, height = n * 3;
  const photo = new Uint8ClampedArray(width * height * 4);
  for (let i = 0; i < photo.length; i++) photo[i] = 40 + ((i * 7) % 61) + ((i >> 9) & 127);
  let total = 0;
  for (let page = 0; page < 10; page++) {
    const newWidth = width + n + page, newHeight = height + n - page % 2;
    const print = new Uint8ClampedArray(newWidth * newHeight * 4);
    resize(photo, width, height, print, newWidth, newHeight);
    equalize(print);
    total = (total * 31 + dither(print, newWidth, newHeight) + print[page * 4]) >>> 0;
  }
  return total;
}
