function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}

export function main() {
  const out = [];
  const bytes = new TextEncoder().encode('aé€😀\ud800');
  out.push(bytes.join(), JSON.stringify(new TextEncoder().encodeInto('a€€', new Uint8Array(5))));
  const decoder = new TextDecoder();
  out.push([...bytes].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })).join('|'));
  const broken = Uint8Array.of(0xef, 0xbb, 0xbf, 0xc0, 0xe2, 0x82, 0x41, 0xed, 0xa0, 0x80, 0xf0, 0x9f);
  out.push(escape(decoder.decode(broken)), escape(new TextDecoder('utf-16be').decode(broken.buffer)));
  out.push(attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(broken)));

  for (const text of ['', 'a', 'ab', 'abc\xff', '€']) out.push(attempt(() => `${btoa(text)} ${atob(btoa(text)) === text}`));
  for (const text of ['YQ', ' Y W\nI= ', 'YQ=', 'Y', 'Y=Q=']) out.push(attempt(() => atob(text)));

  const source = { map: new Map([[1, new Set([2])]]), view: bytes.subarray(1, 3), bytes, error: new RangeError('far'), date: new Date(5) };
  source.self = source;
  const clone = structuredClone(source);
  out.push(clone !== source, clone.self === clone, clone.view.buffer === clone.bytes.buffer, clone.view.join());
  out.push(clone.map.get(1).has(2), String(clone.error), clone.date.getTime(), attempt(() => structuredClone(attempt)));
  out.push(crypto.getRandomValues(new Uint32Array(100)).some(Boolean), attempt(() => crypto.getRandomValues(new Float32Array(1))));
  return out.join('\n');
}
