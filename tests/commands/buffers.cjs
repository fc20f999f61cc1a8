// `Buffer`.

const log = (...values) => process.stdout.write(`${values.join(' ')}\n`);

function attempt(action) {
  try {
    log('no error', action());
  } catch (error) {
    log(error.name, error.code);
  }
}

const text = 'aé€😀\ud800';
for (const encoding of ['utf8', 'UTF-16LE', 'latin1', 'ascii', 'hex', 'base64', 'base64url']) {
  const encoded = Buffer.from(text).toString(encoding);
  log(escape(encoded), Buffer.from(encoded, encoding).toString('hex'), Buffer.byteLength(encoded, encoding));
}
log(Buffer.from('YW Jj-_\n=YQ', 'base64').toString('hex'), Buffer.from('61zz62', 'hex'), Buffer.from([0xe2, 0x82]));

const bytes = Buffer.alloc(12, 'abc');
const part = bytes.slice(1, -1);
part[0] = 66;
log(bytes, part.toString('utf8', 1, 3), Buffer.isBuffer(part.subarray(1)), Buffer.isBuffer(new Uint8Array(1)));
log(bytes.indexOf('ca'), bytes.indexOf(97, -4), bytes.lastIndexOf(Buffer.from('bc')), bytes.includes('x'));
log(bytes.write('é€', 8), bytes.copy(bytes, 0, 8), bytes.fill(0x141, 4, 6).toString('hex'));
log(Buffer.concat([part, new Uint8Array([1])], 13).toString('hex'), Buffer.compare(part, bytes), bytes.compare(part, 0, 2, 1, 3));
log(bytes.writeInt16BE(-2, 1), bytes.writeUInt32LE(0xfedcba98, 3), bytes.writeUIntBE(2 ** 39 + 5, 7, 5), bytes.toString('hex'));
log(bytes.readInt8(1), bytes.readUint16LE(1), bytes.readInt32LE(3), bytes.readIntBE(7, 5));
log(bytes.writeDoubleBE(0.1, 2), bytes.readDoubleBE(2), bytes.readFloatLE(), bytes.readBigInt64LE(2));
log(JSON.stringify(Buffer.from(new Uint16Array([258, 3]))), Buffer.from(new Uint16Array([258, 3]).buffer, 1, 2).length);
log(require('buffer').Buffer === Buffer, require('node:process') === process, require.main === module);
console.log(Buffer.from('hi'), Buffer.alloc(0));

attempt(() => bytes.readUInt32BE(9));
attempt(() => bytes.writeUInt8(256));
attempt(() => bytes.toString('klingon'));
attempt(() => Buffer.alloc(-1));
attempt(() => Buffer.from(5));
