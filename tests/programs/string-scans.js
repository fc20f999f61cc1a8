// What is sought lies at each place around the ends of the vectors and words that scans read, and just past the end.
const LENGTHS = [0, 1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 79, 80, 81, 150];
const MARKS = ['"', '7', '\n', '\xfe', '\xff', '\u0100', '\u8022', '\ud800', '\u0301'];

const SCANS = {
  indexOf: (text, mark) => [
    text.indexOf(mark),
    text.indexOf(mark, 9),
    text.indexOf(`${mark}a`),
    text.includes('\u0161'),
  ],
  compare: (text, _, whole) => [text < whole, whole.startsWith(text), text.endsWith(whole.slice(-9))],
  unicode: (text) => [text.isWellFormed(), text.toWellFormed(), text.normalize('NFD')],
  json: (text) => [JSON.stringify(text), JSON.parse(JSON.stringify(text)) === text],
  uri: (text) => [escape(text), encodeURIComponent(text.toWellFormed())],
  search: (text) => [text.search(/\d/), text.search(/[\xff\n]/), text.search(/[\u8022"]/)],
  runs: (text) => [/^.*/.exec(text), /^[^\xff"]*/.exec(text), /^\w+/.exec(text), /^[^]*?(?=[7\u0100]|$)/.exec(text)],
};

export function main() {
  return Object.entries(SCANS)
    .map(([name, scan]) => {
      let hash = 0;
      for (const filler of ['a', 'α']) {
        for (const mark of MARKS) {
          for (const length of LENGTHS) {
            const whole = `${filler.repeat(length)}${mark}a${filler.repeat(9)}`;
            const found = [length, length + 1, length + 11].map((end) => scan(whole.slice(0, end), mark, whole)).join();
            for (let index = 0; index < found.length; index++)
              hash = (Math.imul(hash, 31) + found.charCodeAt(index)) | 0;
          }
        }
      }
      return `${name} ${hash}`;
    })
    .join('\n');
}
