// `node:fs`, in an empty working directory.

import fs, { readFileSync, writeFileSync } from 'node:fs';

const log = (...values) => process.stdout.write(`${values.join(' ')}\n`);

function attempt(action) {
  try {
    log('no error', action());
  } catch (error) {
    log(error.name, error.code, error.syscall ? `${error.errno} ${error.path} ${error.message}` : '');
  }
}

const head = new Uint8Array(6);
log(fs.readSync(0, head, 1, 4, null), head, JSON.stringify(readFileSync(0, 'utf8')), fs.readSync(0, head));

writeFileSync('a ü.txt', '\ufeffhé\r\n');
fs.appendFileSync('./a ü.txt', new Uint16Array([0x4241]));
fs.appendFileSync('a ü.txt', 'ff', { encoding: 'hex' });
log(JSON.stringify(readFileSync('a ü.txt', { encoding: 'utf-8' })), readFileSync('a ü.txt', 'base64'));
log(readFileSync('a ü.txt').toString('hex'), readFileSync('a ü.txt') instanceof Uint8Array, `${readFileSync('a ü.txt')}`);

const fd = fs.openSync('b', 'w+');
log(fs.writeSync(fd, 'abcdef'), fs.writeSync(fd, 'XY', 1), fs.writeSync(fd, head, 1, 2), fs.fstatSync(fd).size);
log(fs.readSync(fd, head, { offset: 2, length: 3, position: 1 }), head, fs.readSync(fd, head));
fs.closeSync(fd);

const large = new Uint8Array(200_000).map((_, index) => index * 7);
writeFileSync('large', large);
log(readFileSync('large').equals(large), fs.statSync('large').size, fs.statSync('large').mtimeMs > 1.7e12);

fs.mkdirSync('d/e', { recursive: true });
fs.mkdirSync('d/e', { recursive: true });
fs.renameSync('large', 'd/e/../moved');
log(fs.readdirSync('.'), fs.readdirSync('d', { withFileTypes: true }).map((entry) => entry.name + entry.isDirectory()));
log(fs.existsSync('large'), fs.existsSync(`${process.cwd()}/d/moved`), fs.statSync('d').isFile());
log(fs.statSync('none', { throwIfNoEntry: false }));

attempt(() => readFileSync('none'));
attempt(() => readFileSync(''));
attempt(() => readFileSync('b/c'));
attempt(() => writeFileSync('none/c', ''));
attempt(() => writeFileSync('b', '', { flag: 'wx' }));
attempt(() => writeFileSync('d', ''));
attempt(() => fs.mkdirSync('d'));
attempt(() => fs.rmdirSync('d'));
attempt(() => fs.readdirSync('none'));
attempt(() => fs.readSync(fs.openSync('d'), head));
attempt(() => fs.closeSync(999));
attempt(() => fs.readSync(0, head, 4, 4));
attempt(() => writeFileSync('b', 5));
attempt(() => readFileSync('b\0'));
attempt(() => fs.unlinkSync('b'));
attempt(() => fs.unlinkSync('b'));
