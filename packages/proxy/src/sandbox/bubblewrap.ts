// Puts a server inside bubblewrap, or refuses.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { findExecutable } from '@pretrust/core';
import { Failure, type Folder, unique } from '@pretrust/core/model';
import { brief, visible } from '@pretrust/core/text';
import { stateFolder } from '@pretrust/system';
import type { Program } from '../mcp/stdio.ts';
import { type MountPlan, planMounts, UnsafeGrant } from './mounts.ts';

export interface SandboxOptions {
  readonly sandbox?: boolean;
  readonly read?: readonly string[];
  readonly write?: readonly string[];
  readonly env?: readonly string[];
  readonly network?: boolean;
  /** A state folder besides the user's usual one. The server can write to neither. */
  readonly store?: string;
}

/** Of /etc only what programs need to load, to resolve names and to check certificates. */
const SYSTEM = `/usr /bin /sbin /lib /lib32 /lib64 /nix/store
  /etc/alternatives /etc/ld.so.cache /etc/localtime /etc/passwd /etc/group /etc/hosts /etc/resolv.conf /etc/nsswitch.conf
  /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/ca-certificates /etc/pki/tls/certs /etc/pki/ca-trust`.split(
  /\s+/,
);

const cannot = (why: string): Failure =>
  new Failure(`the server was not started, because it cannot be sandboxed: ${why}`, 'incomplete');

/** Entries of PATH inside the folder are skipped, because the folder's own `bwrap` would confine nothing. */
function findBubblewrap(here: Folder): string {
  const isProject = !here.isInside(here.boundary, here.host.home);
  const search = (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory) && !(isProject && here.owns(directory)));
  const found = findExecutable(here, 'bwrap', '/', [...search, '/usr/bin'].join(path.delimiter));
  if (!found) throw cannot('bubblewrap (bwrap) is not installed');
  return found;
}

/** A program that is installed outside the system's folders, as by nvm or in a virtual environment, needs its libraries. */
function installationOf(executable: string, here: Folder): string[] {
  return unique([executable, here.host.realPath(executable) ?? executable]).flatMap((file) => {
    const packages = /^.*?\/node_modules(?=\/)/.exec(file)?.[0];
    if (packages) return packages;
    const prefix = path.dirname(path.dirname(file));
    const hasPrefix = path.basename(path.dirname(file)) === 'bin' && !here.isInside(prefix, here.host.home);
    return hasPrefix ? ['bin', 'lib', 'lib64', 'pyvenv.cfg'].map((name) => path.join(prefix, name)) : [file];
  });
}

function planned(here: Folder, { read = [], write = [], store }: SandboxOptions): MountPlan {
  const absolute = (paths: readonly string[]): string[] => paths.map((each) => path.resolve(here.root, each));
  try {
    return planMounts(
      here,
      { read: absolute(read), write: absolute(write) },
      absolute([stateFolder(here.host), stateFolder({ ...here.host, env: {} }), ...(store ? [store] : [])]),
    );
  } catch (error) {
    throw error instanceof UnsafeGrant ? cannot(error.message) : error;
  }
}

/** `here` is the server's working directory, and `declared` names the variables that its declaration sets. */
export function sandboxed(
  { argv, env }: Program,
  here: Folder,
  declared: readonly string[],
  flags: SandboxOptions,
): Program {
  if (process.platform !== 'linux') throw cannot('that needs Linux');
  const bubblewrap = findBubblewrap(here);
  const [command = '', ...args] = argv;
  const executable = findExecutable(here, command, here.root, env.PATH);
  if (!executable) throw new Failure(`the server could not be started: ${brief(command)} was not found`, 'incomplete');
  const { mounts, fixed } = planned(here, flags);
  for (const directory of fixed)
    console.error(
      `pretrust: nothing can be added at the top of ${visible(directory)}, where a new agent config would be read.`,
    );

  const { home } = here.host;
  const installed = installationOf(executable, here).filter(
    (file) => ![...SYSTEM, ...mounts.map(([top]) => top)].some((top) => here.isInside(top, file)),
  );
  const handedOn = [...declared, ...(flags.env ?? [])].map((name) => [name, env[name]]);
  const variables = [['PATH', env.PATH], ['HOME', home], ...handedOn].filter(([, value]) => value !== undefined);
  const options = [
    ['--unshare-all', '--cap-drop', 'ALL', '--die-with-parent', '--new-session'],
    flags.network ? ['--share-net'] : [],
    ['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp', '--tmpfs', home, '--dir', here.realRoot],
    // For root, the kernel's settings are writable without any capability.
    ['--ro-bind', '/proc/sys', '/proc/sys'],
    [...SYSTEM, ...installed].flatMap((file) => ['--ro-bind-try', file, file]),
    mounts.flatMap(([file, writable]) => [writable ? '--bind' : '--ro-bind', file, file]),
    ['--chdir', here.realRoot],
  ].flat();
  const terminated = (words: readonly (string | undefined)[]): string => {
    if (words.some((word) => word?.includes('\0'))) throw cannot('one of its variables holds a NUL character');
    return words.map((word) => `${word}\0`).join('');
  };

  // Tried first with a program that does nothing, so that a refusal is not taken for the server's crash.
  const trial = spawnSync(bubblewrap, ['--args', '0', '/usr/bin/env'], {
    input: terminated(options),
    env: {},
    encoding: 'utf8',
  });
  if (trial.status !== 0) throw cannot(trial.stderr?.trim() || trial.error?.message || 'bubblewrap failed');
  return {
    argv: [bubblewrap, '--args', '3', '--', executable, ...args],
    cwd: '/',
    // Given to bubblewrap itself, a variable such as LD_PRELOAD would act outside the sandbox.
    env: {},
    privateInput: terminated([...options, ...variables.flatMap((pair) => ['--setenv', ...pair])]),
  };
}
