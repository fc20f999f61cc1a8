function attempt(action) {
  try {
    return JSON.stringify(action());
  } catch (error) {
    return error.name;
  }
}

export function main() {
  const out = [];
  for (const text of ['', ' a,b,,c\n', 'ΟΔΟΣ İß😀\ud800', 'q\u0307\u0323 ﬁ가']) {
    for (const at of [-2, 0.5, 3, NaN, Infinity]) {
      out.push(attempt(() => [text.at(at), text.codePointAt(at), text.slice(at), text.substring(at, 2), text.lastIndexOf(',', at)]));
    }
    out.push(attempt(() => [text.split(','), text.split('', 2), [...text], text.trim(), text.padStart(14, 'xy')]));
    out.push(attempt(() => [text.toLowerCase(), text.toUpperCase(), text.toWellFormed(), escape(text)]));
    out.push(attempt(() => ['NFC', 'NFD', 'NFKC'].map((form) => escape(text.normalize(form)))));
    out.push(attempt(() => [text.replace(',', "[$`|$'|$&|$$|$1]"), text.replaceAll('', '-')]));
    out.push(attempt(() => [encodeURIComponent(text), decodeURI(encodeURIComponent(text))]));
  }
  for (const text of ['%C0%80', '%ED%A0%80', '%F0%9F%98', '%f0%9f%98%80']) out.push(attempt(() => decodeURIComponent(text)));
  // Quadratic in a naive search.
  out.push(`${'a'.repeat(200000)}b`.indexOf(`${'a'.repeat(100000)}b`));
  out.push(['b', 'A', 'é', 'a10', 'a', 'a9', '_', 'e'].sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).join());
  out.push(attempt(() => 'ab'.repeat(2 ** 30)));
  return out.join('\n');
}
