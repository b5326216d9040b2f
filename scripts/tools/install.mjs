// Shared by the installers of the programs that the demo and the end-to-end tests need.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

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

/**
 * Fills a cache folder once. An interrupted install leaves no stamp and is done again.
 * @param {string} name
 * @param {(folder: string) => void} install
 */
export function installOnce(name, install) {
  const folder = path.join(cache, name);
  const stamp = `${folder}.installed`;
  if (fs.existsSync(stamp) && fs.existsSync(folder)) return folder;
  console.error(`Installing ${name} into ${cache}`);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(cache, { recursive: true });
  try {
    install(folder);
  } catch (error) {
    throw new Error(`Could not install ${name}. ${error instanceof Error ? error.message : ''}`, { cause: error });
  }
  fs.writeFileSync(stamp, '');
  return folder;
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
