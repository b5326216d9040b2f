// Why a block does not hold. No text here may say "blocked".
import { brief, DENY_LIST, type EditorServer, type EditorView, quoted } from '@pretrust/core';
import * as vscode from 'vscode';
import { governsWindow } from './scopes.ts';
import { hasDenyList } from './user-settings.ts';

export interface Gap {
  /** `folder` is the folder's doing and gets a modal. `setup` is explained once. `settings` is the user's to repair. */
  readonly cause: 'folder' | 'setup' | 'settings' | 'paused';
  /** Whole sentences. */
  readonly reason: string;
  readonly advice: string;
  readonly file?: string;
  /** Removing keys from `file` closes it. */
  readonly fixable?: boolean;
}

const nameOf = (file: string): string => brief(vscode.workspace.asRelativePath(file));
const STAY_RESTRICTED = 'Keep a folder in Restricted Mode until you have reviewed it.';

export const PAUSED: Gap = {
  cause: 'paused',
  reason: "You removed Pretrust's entries from the deny list.",
  advice: 'Review the servers to put them back.',
};

/** `needed` are the servers that must not start. */
export function folderGap(views: readonly EditorView[], needed: readonly EditorServer[]): Gap | undefined {
  const voiding = views.flatMap((view) => view.voiding).find(({ file }) => governsWindow(file));
  if (voiding && needed.length > 0) {
    const reason = `The setting ${quoted(voiding.name)} in ${nameOf(voiding.file)} switches VS Code's deny list off for this window.`;
    return { cause: 'folder', reason, advice: 'Remove the setting.', file: voiding.file, fixable: true };
  }
  const [problem] = views.flatMap((view) => view.unreadable);
  if (problem) {
    const file = problem.span.source.path;
    const reason = `VS Code may load servers from ${nameOf(file)} that Pretrust cannot see or stop, because ${problem.message}.`;
    return { cause: 'folder', reason, advice: 'Repair or delete the file.', file };
  }
  const nameless = needed.find(({ entry }) => !entry);
  if (!nameless) return undefined;
  const reason = `A server in ${nameOf(nameless.file)} has no name, and no entry of VS Code's deny list could match it.`;
  return { cause: 'folder', reason, advice: 'Give the server a name, or delete it.', file: nameless.file };
}

export function versionGap(): Gap | undefined {
  const reason = `This editor is based on VS Code ${vscode.version}, and the deny list for MCP servers came with 1.130.`;
  return hasDenyList() ? undefined : { cause: 'setup', reason, advice: `Update the editor. ${STAY_RESTRICTED}` };
}

export function writeGap(file: string, message: string): Gap {
  return {
    cause: 'settings',
    reason: `Pretrust could not edit your settings. ${message}`,
    advice: 'Repair the file, and Pretrust will try again.',
    file,
  };
}

/** The entries are in the file, and the window does not have them. No API says why, so this names the likely cause. */
export function readBackGap(settingsFile: string): Gap {
  const unsaved = vscode.workspace.textDocuments.some(({ isDirty, uri }) => isDirty && uri.fsPath === settingsFile);
  if (unsaved)
    return {
      cause: 'settings',
      reason: 'Your settings.json has unsaved changes.',
      advice: 'Save or revert it.',
      file: settingsFile,
    };
  const remote = vscode.env.remoteName !== undefined && vscode.env.uiKind === vscode.UIKind.Desktop;
  const reason = remote
    ? 'In a remote window your settings are on the other machine, out of reach.'
    : `VS Code did not take up the entries in "${DENY_LIST}". A policy may own that list.`;
  return { cause: 'setup', reason, advice: STAY_RESTRICTED };
}
