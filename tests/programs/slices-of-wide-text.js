// A short slice of wide text is narrow if it can be, which nothing may notice.
export function main() {
  const bytes = new TextEncoder().encode('plain words, thén wíde ones: ša中😀 and a long tail of ASCII'.repeat(2));
  const text = new TextDecoder().decode(bytes);
  const counts = new Map();
  let hash = 0;
  for (let start = 0; start < text.length; start++) {
    for (let length = 0; length < 20; length++) {
      const part = text.slice(start, start + length);
      counts.set(part, (counts.get(part) ?? 0) + (part === [...part].join('') ? 1 : 1000));
      for (const unit of `${part.toUpperCase()}|${part}`) hash = (hash * 31 + unit.codePointAt(0)) | 0;
    }
  }
  const broken = [0, 1, 3, 4, 5, 15, 16].map((at) => new TextDecoder().decode(bytes.subarray(0, 17).with(at, 0xc3)));
  return [text, counts.size, counts.get('words'), counts.get('thén'), hash, ...broken].join('\n');
}
