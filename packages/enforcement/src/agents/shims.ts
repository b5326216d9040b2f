// Small programs with the agents' names, first on PATH, that start each agent through `guard`.

import fs from 'node:fs';
import path from 'node:path';
import { CLIENTS, findExecutable } from '@pretrust/core';
import { environmentValue, Failure, Folder, withHome } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import { type Context, orUndefined, writeAtomically } from '@pretrust/system';
import type { UndoStep } from '../model/enforcer.ts';
import { batchFile, MARK, type Program, shellScript } from './launcher.ts';

export const AGENTS = CLIENTS.flatMap(({ programs }) => programs);

export const shimFolder = ({ store }: Context): string => path.join(store.directory, 'shims');

/** The editor's own set starts the CLI that comes with the extension. */
export const editorShimFolder = (context: Context): string => path.join(shimFolder(context), 'editor');

/** Takes the agent's path as its first argument, as Claude Code's extension gives it. */
export const wrapperIn = (directory: string): string => path.join(directory, 'pretrust-wrapper');

/** The programs of that name on PATH, apart from shims and those that the folder supplies. */
export function realAgents(context: Context, folder: Folder, name: string): string[] {
  const { host } = context;
  return (environmentValue(host, 'PATH') ?? '')
    .split(path.delimiter)
    .map((directory) => withHome(directory, host.home))
    .filter((directory) => path.isAbsolute(directory))
    .flatMap((directory) => findExecutable(folder, path.join(directory, name), directory) ?? [])
    .filter((file) => !folder.supplies(file) && !isShim(folder, file));
}

/** PATH without the directories in which the folder supplies a `node`, which an agent from npm would start itself with. */
export function pathWithoutFoldersNode({ host }: Context, folder: Folder): string {
  const suppliesNode = (directory: string): boolean => {
    const node = findExecutable(folder, path.resolve(directory, 'node'), folder.root);
    return node !== undefined && folder.supplies(node);
  };
  return (environmentValue(host, 'PATH') ?? '')
    .split(path.delimiter)
    .filter((directory) => !suppliesNode(directory))
    .join(path.delimiter);
}

/** Seen from the home, so that the answer does not depend on where a shell happens to start. */
export const installedAgents = (context: Context): string[] =>
  AGENTS.filter((name) => realAgents(context, new Folder(context.host, context.host.home), name).length > 0);

/** By its text, since PATH may hold the shims of another state folder too. */
export const isShim = (folder: Folder, file: string): boolean =>
  new TextDecoder().decode(folder.head(file, 200)).includes(MARK);

/** Given only this, a shim says which Pretrust it has reached and which agent it would start, and starts none. */
export const PROBE = '--pretrust-probe';

export const guardArguments = (...rest: readonly string[]): string[] => ['guard', '--ask', '--skip-refused', ...rest];

/**
 * The shims, by their paths. Only an installed agent gets one, since any other would seem to be installed. One that is
 * there stays, because another shell, with another PATH, may rely on it.
 */
export function shimFiles(context: Context, directory: string, program: Program): Map<string, string> {
  if (/\p{Cc}/u.test(directory) || directory.includes(path.delimiter))
    throw new Failure(`${quoted(directory)} cannot be put on the PATH; set PRETRUST_HOME to a plainer path`);
  const isWindows = context.host.platform === 'win32';
  const installed = installedAgents(context);
  const files = new Map<string, string>();
  for (const name of AGENTS) {
    const [file, args] = [path.join(directory, name), guardArguments('--shim', '--', name)];
    if (!installed.includes(name) && ![file, `${file}.cmd`].some((each) => fs.existsSync(each))) continue;
    // On Windows, Git Bash takes the first and every other shell the second.
    files.set(file, shellScript(program, args, shimFolder(context)));
    if (isWindows) files.set(`${file}.cmd`, batchFile(program, args, shimFolder(context)));
  }
  if (!isWindows && directory === editorShimFolder(context))
    files.set(wrapperIn(directory), shellScript(program, guardArguments('--'), shimFolder(context)));
  return files;
}

export const outdatedIn = (files: ReadonlyMap<string, string>): string[] =>
  [...files].flatMap(([file, text]) => (orUndefined(() => fs.readFileSync(file, 'utf8')) === text ? [] : file));

export function writeScripts(files: ReadonlyMap<string, string>): void {
  for (const file of outdatedIn(files)) {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    writeAtomically(file, files.get(file) ?? '', { mode: 0o700 });
  }
}

export function removeShims(context: Context): UndoStep[] {
  const directory = shimFolder(context);
  return fs.existsSync(directory)
    ? [{ file: directory, run: () => fs.promises.rm(directory, { recursive: true }) }]
    : [];
}
