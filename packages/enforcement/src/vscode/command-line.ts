// The editors that have a command, through which the extension is installed and looked for.

import path from 'node:path';
import { DENY_LIST, entriesIn, entryKey, listNamed, STANDBY, settingsRoot } from '@pretrust/core';
import { Failure, messageOf } from '@pretrust/core/model';
import {
  type Context,
  type EditorRecord,
  fromHome,
  openFolder,
  orUndefined,
  readText,
  usersEnvironment,
} from '@pretrust/system';
import spawn from 'cross-spawn';
import { realAgents } from '../agents/shims.ts';
import type { UndoStep } from '../model/enforcer.ts';
import type { Protection } from '../model/protection.ts';
import { withLists } from './lists.ts';
import { localSettings } from './user-settings.ts';
import { hasDenyList } from './window.ts';

const EXTENSION = 'pretrust.pretrust';
/** Each command, with the directory that holds that build's settings. Pretrust cannot hold a fork. */
const BUILDS = { code: 'Code', 'code-insiders': 'Code - Insiders', codium: 'VSCodium' };

export interface Editor {
  readonly name: string;
  readonly command: string;
}

export const editorsOf = (context: Context): Editor[] =>
  Object.keys(BUILDS).flatMap((name) =>
    realAgents(context, openFolder(context, '.'), name)
      .slice(0, 1)
      .map((command) => ({ name, command })),
  );

function run(context: Context, command: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawn.sync(command, args, {
    cwd: context.host.home,
    env: usersEnvironment(openFolder(context, '.')),
    encoding: 'utf8',
    timeout: 120_000,
  });
  if (status === 0) return stdout;
  throw new Failure(
    `"${path.basename(command)} ${args[0]}" failed: ${error?.message ?? `${stderr}`.trim().split('\n')[0]}`,
    'incomplete',
  );
}

export const extensionVersionIn = (context: Context, { command }: Editor): string | undefined =>
  run(context, command, '--list-extensions', '--show-versions')
    .split(/\r?\n/)
    .find((line) => line.toLowerCase().startsWith(`${EXTENSION}@`))
    ?.slice(EXTENSION.length + 1);

/** One that the user had installed already is only upgraded, and so is not for `reset` to remove. */
export function installExtension(context: Context, editor: Editor, vsix: string): void {
  if (!extensionVersionIn(context, editor)) context.store.extensions.put({ version: 1, command: editor.command });
  run(context, editor.command, '--install-extension', vsix, '--force');
}

export const uninstallExtensions = (context: Context): UndoStep[] =>
  context.store.extensions.all().map(({ command }) => ({
    file: command,
    run: () => {
      if (orUndefined(() => extensionVersionIn(context, { name: '', command })))
        run(context, command, '--uninstall-extension', EXTENSION);
      context.store.extensions.delete(command);
    },
  }));

/** Reads back the list in one editor's settings. */
function faultInList(context: Context, { settingsFile: file, paused }: EditorRecord): string | undefined {
  if (paused) return `its blocks have been removed from ${fromHome(file)}`;
  const keysIn = (text: string): string[] =>
    entriesIn(listNamed(settingsRoot(file, text), DENY_LIST)?.toJson()).map(entryKey);
  const text = readText(file) ?? '';
  const listed = new Set(keysIn(text));
  const isWhole = keysIn(withLists(context, localSettings(file), { records: [] }, text)).every((key) =>
    listed.has(key),
  );
  return isWhole ? undefined : `${fromHome(file)} lacks some of Pretrust's entries`;
}

export function editorProtection(context: Context, editor: Editor): Protection {
  const { name, command } = editor;
  const not = (reason: string, fix: string): Protection => ({ name, protected: false, reason, fix });
  // Settings in a place that is no other build's may be this one's.
  const others = Object.entries(BUILDS).flatMap(([other, directory]) => (other === name ? [] : directory));
  const records = context.store.editors
    .all()
    .filter(
      ({ settingsFile, remote }) =>
        !remote && context.host.stat(settingsFile) && !others.includes(path.basename(path.join(settingsFile, '../..'))),
    );
  try {
    const [version = ''] = /\b1\.\d+\.\d+/.exec(run(context, command, '--version')) ?? [];
    if (!hasDenyList({ version }))
      return not(`it is version ${version}, and the deny list came with 1.130`, 'Update it.');
    if (!extensionVersionIn(context, editor)) return not('it does not have the extension', 'Run "pretrust setup".');
    const fault = records.map((record) => faultInList(context, record)).find(Boolean);
    return fault
      ? not(fault, 'Open a window of it.')
      : { name, protected: true, reason: 'it has the extension, and its deny list is whole' };
  } catch (error) {
    return not(messageOf(error).replace(/\.$/, ''), 'Repair that, and run "pretrust doctor" again.');
  }
}

/** The settings that hold the allow list for the time when no window is open, though the extension that lifts it has gone. */
export const listsLeftBehind = ({ store }: Context): string[] =>
  store.editors
    .all()
    .filter(({ settingsFile }) => orUndefined(() => readText(settingsFile))?.includes(`"${STANDBY.owned}":`))
    .filter(
      ({ extensionsFolder }) =>
        !orUndefined(() => readText(path.join(extensionsFolder, 'extensions.json')))?.includes(EXTENSION),
    )
    .map(({ settingsFile }) => settingsFile);
