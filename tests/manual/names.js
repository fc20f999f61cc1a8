// Checks, without running a command, that what it names is in the checkout.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../support.js';

const manifestIn = (directory) => JSON.parse(fs.readFileSync(path.join(directory, 'package.json'), 'utf8'));

const workspaces = {};
function packagesIn(folder) {
  const args = ['metadata', '--no-deps', '--offline', '--format-version', '1'];
  return (workspaces[folder] ??= JSON.parse(execFileSync('cargo', args, { cwd: path.join(root, folder) })).packages);
}
const targetsIn = (folder) => packagesIn(folder).flatMap(({ targets }) => targets);

export function assertNamesExist(command) {
  const directory = path.join(root, /^cd (\S+)/.exec(command)?.[1] ?? '');
  const { name: packageName, version, scripts } = manifestIn(directory);
  const hasName = (items) => (name) => items().some((item) => item.name === name);
  const kinds = [
    [/npm run (\S+)/g, (name) => name in scripts],
    [/(?:^node |--path |^(?=\.ci))(\S+)/g, (name) => fs.existsSync(path.join(directory, name))],
    [/([^/ ]+\.tgz)/g, (name) => name === `${packageName}-${version}.tgz`],
    [/ -p (\S+)/g, hasName(() => packagesIn('.'))],
    [/ --(?:test|bin|example) (\S+)/g, hasName(() => targetsIn('.'))],
  ];
  for (const [pattern, exists] of kinds) {
    for (const [, name] of command.matchAll(pattern)) assert.ok(exists(name), `the checkout has no ${name}`);
  }
}
