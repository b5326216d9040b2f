// Small programs with the agents' names, first on PATH, that start each agent through `guard`.
import fs from 'node:fs';
import path from 'node:path';
import { CLIENTS, findExecutable } from '@pretrust/core';
import { environmentValue, Folder } from '@pretrust/core/model';
import { quotedForSh } from '@pretrust/core/text';
import { type Context, orUndefined, writeAtomically } from '@pretrust/system';
import type { UndoStep } from '../model/enforcer.ts';

const AGENTS = CLIENTS.flatMap(({ programs }) => programs);

export const shimFolder = ({ store }: Context): string => path.join(store.directory, 'shims');

/** The editor's own set starts the CLI that comes with the extension. */
export const editorShimFolder = (context: Context): string => path.join(shimFolder(context), 'editor');

/** Takes the agent's path as its first argument, as Claude Code's extension gives it. */
export const wrapperIn = (directory: string): string => path.join(directory, 'pretrust-wrapper');

/** Whether a file comes with the folder. The home, and a folder that holds it, hold the user's own programs too. */
export const isFoldersOwn = (folder: Folder, file: string): boolean =>
  !folder.isInside(folder.boundary, folder.host.home) && (folder.owns(file) || folder.reallyOwns(file));

/** The programs of that name on PATH, apart from shims and those that the folder supplies. */
export function realAgents(context: Context, folder: Folder, name: string): string[] {
  const { host } = context;
  return (environmentValue(host, 'PATH') ?? '')
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory))
    .flatMap((directory) => findExecutable(folder, path.join(directory, name), directory) ?? [])
    .filter((file) => !isFoldersOwn(folder, file) && !isShim(folder, file));
}

/** PATH without the directories in which the folder supplies a `node`, which an agent from npm would start itself with. */
export function pathWithoutFoldersNode({ host }: Context, folder: Folder): string {
  const suppliesNode = (directory: string): boolean => {
    const node = findExecutable(folder, path.resolve(directory, 'node'), folder.root);
    return node !== undefined && isFoldersOwn(folder, node);
  };
  return (environmentValue(host, 'PATH') ?? '')
    .split(path.delimiter)
    .filter((directory) => !suppliesNode(directory))
    .join(path.delimiter);
}

/** Seen from the home, so that the answer does not depend on where a shell happens to start. */
export const installedAgents = (context: Context): string[] =>
  AGENTS.filter((name) => realAgents(context, new Folder(context.host, context.host.home), name).length > 0);

const MARK = 'Written by Pretrust, and removed by pretrust reset.';

/** By its text, since PATH may hold the shims of another state folder too. */
export const isShim = (folder: Folder, file: string): boolean =>
  new TextDecoder().decode(folder.head(file, 200)).includes(MARK);

/** `cli` is the absolute path of Node and of the CLI, so that the folder's PATH chooses neither. */
function shimText(cli: readonly string[], flags: readonly string[], isWindows: boolean): string {
  const words = [...cli, 'guard', '--ask', '--skip-refused', ...flags];
  // In a desktop editor, Node is the editor's own program.
  const asNode = process.versions.electron ? 'ELECTRON_RUN_AS_NODE=1' : undefined;
  return isWindows
    ? `@rem ${MARK}\r\n@setlocal\r\n${asNode ? `@set ${asNode}\r\n` : ''}@${words.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ')} %*\r\n`
    : `#!/bin/sh\n# ${MARK}\n${asNode ? `export ${asNode}\n` : ''}exec ${words.map(quotedForSh).join(' ')} "$@"\n`;
}

/** Writes a shim for each agent that is installed, and for no other, which would seem to be installed. */
export async function writeShims(context: Context, directory: string, cli: readonly string[]): Promise<void> {
  const isWindows = context.host.platform === 'win32';
  const write = (file: string, ...flags: readonly string[]): void => {
    const text = shimText(cli, flags, isWindows);
    if (orUndefined(() => fs.readFileSync(file, 'utf8')) !== text) writeAtomically(file, text, { mode: 0o700 });
  };
  fs.mkdirSync(directory, { recursive: true, mode: 0o700 });
  // One that is there stays: another shell, with another PATH, may rely on it.
  const fileOf = (name: string): string => path.join(directory, isWindows ? `${name}.cmd` : name);
  const installed = installedAgents(context);
  for (const name of AGENTS.filter((each) => installed.includes(each) || fs.existsSync(fileOf(each))))
    write(fileOf(name), '--shim', '--', name);
  if (!isWindows && directory === editorShimFolder(context)) write(wrapperIn(directory), '--');
}

export function removeShims(context: Context): UndoStep[] {
  const directory = shimFolder(context);
  return fs.existsSync(directory)
    ? [{ file: directory, run: () => fs.promises.rm(directory, { recursive: true }) }]
    : [];
}
