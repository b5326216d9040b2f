// Shared by the installers of the programs that the demo and the end-to-end tests need.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import lockfile from 'proper-lockfile';

/** Outside the checkout, so that clones share one download and the checkout holds no foreign configs. */
const cache = process.env.PRETRUST_TOOLS ?? path.join(os.homedir(), '.cache', 'pretrust-tools');

/** @param {string} name */
export function findOnPath(name) {
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((folder) => suffixes.map((suffix) => path.join(folder, name + suffix)))
    .find((file) => fs.existsSync(file));
}

/**
 * Runs a set-up step and shows its output only when it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, args, options = {}) {
  const shell = process.platform === 'win32' && !command.endsWith('.exe');
  const result = spawnSync(command, args, { shell, maxBuffer: 1 << 26, ...options, encoding: 'utf8' });
  if (result.status === 0) return result.stdout;
  const cause = result.error?.message ?? `${result.stdout}${result.stderr}`.slice(-2000);
  throw new Error(`"${[command, ...args].join(' ')}" failed:\n${cause}`);
}

const LONGEST_INSTALL_MS = 600_000;
/** One install can need another. */
let isInstalling = false;

/** Test files run side by side, and the package managers that they install with have one cache each. */
function takeTurn() {
  if (isInstalling) return () => undefined;
  fs.mkdirSync(cache, { recursive: true });
  for (;;) {
    try {
      // An install blocks its process, which then cannot keep the lock fresh.
      const release = lockfile.lockSync(cache, { stale: LONGEST_INSTALL_MS });
      isInstalling = true;
      return () => {
        isInstalling = false;
        release();
      };
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ELOCKED') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
    }
  }
}

/**
 * Fills a cache folder once. An interrupted install leaves no stamp and is done again.
 * @param {string} name
 * @param {(folder: string) => void} install
 */
export function installOnce(name, install) {
  const folder = path.join(cache, name);
  const stamp = `${folder}.installed`;
  const isThere = () => fs.existsSync(stamp) && fs.existsSync(folder);
  if (isThere()) return folder;
  const release = takeTurn();
  try {
    if (isThere()) return folder;
    console.error(`Installing ${name} into ${cache}`);
    fs.rmSync(folder, { recursive: true, force: true });
    install(folder);
    fs.writeFileSync(stamp, '');
    return folder;
  } catch (error) {
    throw new Error(`Could not install ${name}. ${error instanceof Error ? error.message : ''}`, { cause: error });
  } finally {
    release();
  }
}

/**
 * @param {string} prefix The folder to install into.
 * @param {string[]} what The package, with any options.
 * @param {string} [platform] As conda names it, for a build for another system.
 */
export function condaCreate(prefix, what, platform) {
  const conda = ['micromamba', 'mamba', 'conda'].map(findOnPath).find(Boolean);
  if (!conda) throw new Error(`Install micromamba, so that ${what[0]} can be fetched from conda-forge.`);
  const env = { ...process.env, ...(platform && { CONDA_SUBDIR: platform }) };
  run(conda, ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...what], { env });
}

/**
 * @param {string} name The conda-forge package.
 * @param {string} version
 * @param {string} program
 * @returns {string} The program's path.
 */
export function fromCondaForge(name, version, program) {
  const folder = installOnce(`${name}-${version}`, (prefix) => condaCreate(prefix, [`${name}=${version}`]));
  return path.join(folder, 'bin', program);
}

/**
 * Does nothing unless this is root on a system with apt-get.
 * @param {string[]} args The packages, with any options.
 */
export function fromApt(...args) {
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) return;
  console.error(`Running apt-get install ${args.join(' ')}`);
  run('apt-get', ['update']);
  run('apt-get', ['install', '-y', ...args], { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}
