/** How many steps a point takes to leave the disc of radius 2, or `limit` if it stays. */
function escapeTime(re, im, limit) {
  let [x, y] = [0, 0];
  let steps = 0;
  while (steps < limit && x * x + y * y <= 4) {
    [x, y] = [x * x - y * y + re, 2 * x * y + im];
    steps++;
  }
  return steps;
}

export function render(width, height, limit) {
  const shades = ' .,:;-=+*#@';
  let picture = '';
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const steps = escapeTime((3 * column) / width - 2.2, (2.4 * row) / height - 1.2, limit);
      picture += shades[steps === limit ? shades.length - 1 : Math.min(steps >> 1, shades.length - 2)];
    }
    picture += '\n';
  }
  return picture;
}
