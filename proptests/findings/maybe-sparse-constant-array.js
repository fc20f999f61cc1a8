// An element of a constant array that inference cannot prove dense.
const list = [1.5, 4294967295, false];
const bytes = new Int8Array(1);
export function run() {
  const item = list[bytes.length];
  list.shift();
  return +item;
}
