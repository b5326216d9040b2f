// Node for Windows, and a Wine prefix to run it in.
import fs from 'node:fs';
import path from 'node:path';
import { condaCreate, findOnPath, fromApt, installOnce, run } from './install.mjs';

const NODE = '22';

function wineProgram() {
  if (!findOnPath('wine')) fromApt('--no-install-recommends', 'wine', 'wine64');
  const found = findOnPath('wine');
  if (!found) throw new Error('The Windows tests need 64-bit Wine on PATH. Install it, or run them as root on Debian.');
  return found;
}

/** @param {string} prefix */
const environmentFor = (prefix) => ({
  PATH: process.env.PATH,
  HOME: prefix,
  LC_ALL: 'C.UTF-8',
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  // Otherwise Wine offers to download .NET and a browser engine, and adds entries to the desktop's menus.
  WINEDLLOVERRIDES: 'mscoree=;mshtml=;winemenubuilder.exe=',
});

/**
 * @returns {{ wine: string, env: NodeJS.ProcessEnv, driveC: string, node: string }} `driveC` is the folder that is
 * `C:\` to a program started with `env`, and `node` is a Windows path.
 */
export function windowsNode() {
  const wine = wineProgram();
  const build = installOnce(`nodejs-${NODE}-win-64`, (folder) =>
    // Wine has its own C runtime, which is all that the package depends on.
    condaCreate(folder, [`nodejs=${NODE}`, '--no-deps'], 'win-64'),
  );
  const prefix = installOnce(`wine-with-node-${NODE}`, (folder) => {
    fs.mkdirSync(folder);
    // With no pipes, since Wine's background processes would hold them open.
    const options = { env: environmentFor(folder), stdio: /** @type {const} */ ('ignore') };
    // This also creates the prefix. Node refuses to start on the Windows 7 that Wine 8 claims to be.
    run(wine, ['winecfg', '-v', 'win10'], options);
    fs.cpSync(path.join(build, 'node.exe'), path.join(folder, 'drive_c', 'nodejs', 'node.exe'));
    // The registry is saved when the server ends.
    run('wineserver', ['--wait'], options);
  });
  return { wine, env: environmentFor(prefix), driveC: path.join(prefix, 'drive_c'), node: 'C:\\nodejs\\node.exe' };
}
