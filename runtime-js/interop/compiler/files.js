// Node's file system, as the compiler sees it.

import fs from 'node:fs';

const isWindows = process.platform === 'win32';

/**
 * The compiler knows only POSIX paths, so `C:\a` is `/C:/a` to it.
 * @param {string} path
 */
export function toCompilerPath(path) {
  return isWindows ? path.replaceAll('\\', '/').replace(/^(?=[a-z]:)/i, '/') : path;
}

/** @param {string} path */
export function toHostPath(path) {
  return isWindows ? path.replace(/^.*\/(?=[a-z]:)/i, '').replaceAll('/', '\\') : path;
}

/** @param {fs.Stats} stats */
function typeOf(stats) {
  return stats.isFile() ? 'file' : stats.isDirectory() ? 'directory' : stats.isSymbolicLink() ? 'link' : 'other';
}

/** @type {import('./host.js').Answerer[]} */
export const fileSystem = [
  (path) => fs.readFileSync(toHostPath(path)),
  (path) => typeOf(fs.statSync(toHostPath(path))),
  (path) => typeOf(fs.lstatSync(toHostPath(path))),
  (path) => toCompilerPath(fs.readlinkSync(toHostPath(path))),
  (path) => toCompilerPath(fs.realpathSync(toHostPath(path))),
];

/**
 * Writes outputs so that a failure leaves the old ones whole.
 * @param {[path: string, bytes: Uint8Array][]} outputs
 * @param {string[]} sources Real paths, none of which may be overwritten.
 */
export function writeAll(outputs, sources) {
  /** @type {[temporary: string, target: string][]} */
  const staged = [];
  let current;
  try {
    for (const [path, bytes] of outputs) {
      const existing = fs.statSync((current = path), { throwIfNoEntry: false });
      if (existing && !existing.isFile()) {
        fs.writeFileSync(path, bytes);
        continue;
      }
      // Renaming onto a link would replace the link and not its target.
      const target = existing ? fs.realpathSync(path) : path;
      if (sources.includes(toCompilerPath(target))) throw new Error('it is one of the sources');
      const temporary = `${target}.${crypto.randomUUID()}.tmp`;
      staged.push([temporary, target]);
      fs.writeFileSync(temporary, bytes, { flag: 'wx', mode: existing?.mode });
    }
    for (const [temporary, target] of staged) fs.renameSync(temporary, (current = target));
  } catch (/** @type {any} */ error) {
    for (const [temporary] of staged) fs.rmSync(temporary, { force: true });
    throw new Error(`cannot write ${current}: ${error.message}`, { cause: error });
  }
}
