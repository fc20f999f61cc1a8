// Where things are, and the set-up that puts them there.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));

export const inRoot = (...parts) => path.join(ROOT, ...parts);
export const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

/** Installs the locked dependencies of a folder, unless they are there. */
export function install(folder) {
  const wanted = Object.entries(readJson(inRoot(folder, 'package.json')).dependencies);
  const present = wanted.every(([name, version]) => {
    const manifest = inRoot(folder, 'node_modules', name, 'package.json');
    return fs.existsSync(manifest) && readJson(manifest).version === version;
  });
  if (!present) execFileSync('npm', ['ci', '--ignore-scripts'], { cwd: inRoot(folder), stdio: ['ignore', 2, 2] });
}

export function installRustTarget(target) {
  const library = execFileSync('rustc', ['--print', 'target-libdir', '--target', target], { encoding: 'utf8' });
  if (!fs.existsSync(library.trim())) execFileSync('rustup', ['target', 'add', target], { stdio: ['ignore', 2, 2] });
}

/** Builds a cargo example. With `--workspace` it shares its dependencies, features and all, with jz's build. */
export function buildExample(name) {
  const flags = ['--quiet', '--release', '--workspace', '--target-dir', 'target', '--example', name];
  execFileSync('cargo', ['build', ...flags], { cwd: ROOT, stdio: ['ignore', 2, 2] });
}
