import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { windowsNode } from '../../scripts/tools/wine.mjs';
import { CLI } from './cli.ts';
import { read, write } from './files.ts';

/** Wine gives a program the directory's own spelling, so the one that the test wants is set from inside. */
const ENTER = `require('fs').writeFileSync(__dirname + '/entered', '');
process.chdir(process.env.START_IN);
Object.assign(process.env, JSON.parse(process.env.START_WITH));`;

/** A folder `Repo` with these files on drive C, and the built CLI under Windows Node with a home of its own. */
export function windowsProject(files = {}) {
  const { wine, env, driveC, node } = windowsNode();
  const top = fs.mkdtempSync(path.join(driveC, 'Check-'));
  onTestFinished(() => fs.rmSync(top, { recursive: true, force: true }));
  write(top, { 'Repo/README.md': '', 'Home/.keep': '', 'enter.cjs': ENTER });
  const onDisk = { top, root: write(path.join(top, 'Repo'), files), home: path.join(top, 'Home') };
  const [root, home, bin, enter] = ['Repo', 'Home', 'Bin', 'enter.cjs'].map((name) =>
    path.win32.join('C:\\', path.basename(top), name),
  );
  // Wine sets these itself, whatever it is started with.
  const variables = {
    USERPROFILE: home,
    APPDATA: `${home}\\AppData\\Roaming`,
    LOCALAPPDATA: `${home}\\AppData\\Local`,
    PATH: `${bin};${path.win32.dirname(node)};C:\\windows\\system32`,
  };

  /** Node under Wine cannot use a Unix pipe, so its streams are files. */
  function run(args, { cwd = root } = {}, triesLeft = 2) {
    fs.rmSync(path.join(top, 'entered'), { force: true });
    const names = ['stdin', 'stdout', 'stderr'].map((name) => path.join(top, name));
    const stdio = names.map((name) => fs.openSync(name, 'w+'));
    const { status } = spawnSync(wine, [node, '--require', enter, `Z:${CLI}`, ...args], {
      env: { ...env, START_IN: cwd, START_WITH: JSON.stringify(variables) },
      stdio,
      timeout: 100_000,
    });
    for (const descriptor of stdio) fs.closeSync(descriptor);
    // Wine's loader can fail before the program starts, which says nothing about the program.
    if (!fs.existsSync(path.join(top, 'entered')) && triesLeft > 0) return run(args, { cwd }, triesLeft - 1);
    return { status, stdout: read(names[1]), stderr: read(names[2]) };
  }
  const report = (target = '.', options = {}) => JSON.parse(run(['scan', target, '--format', 'json'], options).stdout);
  return { root, home, bin, onDisk, run, report };
}
