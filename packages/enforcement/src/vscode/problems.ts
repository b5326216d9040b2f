// Why a block does not hold in a window. No text here may say "blocked".

import { DENY_LIST } from '@pretrust/core';
import { brief, quoted } from '@pretrust/core/text';
import type { EditorConfigs, EditorServer } from './servers.ts';
import { type EditorWindow, hasDenyList, isFork } from './window.ts';

export interface EnforcementProblem {
  /** `folder` is the folder's doing and gets a modal. `setup` is explained once. `settings` is the user's to repair. */
  readonly cause: 'folder' | 'setup' | 'settings' | 'paused';
  /** Whole sentences. */
  readonly reason: string;
  readonly advice: string;
  readonly file?: string;
  /** Removing keys from `file` solves it. */
  readonly fixable?: boolean;
}

const STAY_RESTRICTED = 'Keep a folder in Restricted Mode until you have reviewed it.';

/** `unwanted` are the servers that must not start. */
export function folderProblem(
  window: EditorWindow,
  configs: readonly EditorConfigs[],
  unwanted: readonly Pick<EditorServer, 'entry' | 'file'>[],
): EnforcementProblem | undefined {
  const nameOf = (file: string): string => brief(window.label(file));
  // In a multi-root window only the workspace file's settings apply to the whole window.
  const workspace = window.workspaceFile();
  const applies = (file: string): boolean => (workspace ? file === workspace : !file.endsWith('.code-workspace'));
  const voiding = configs.flatMap((each) => each.voiding).find(({ file }) => applies(file));
  if (voiding && unwanted.length > 0) {
    const reason = `The setting ${quoted(voiding.name)} in ${nameOf(voiding.file)} switches VS Code's deny list off for this window.`;
    return { cause: 'folder', reason, advice: 'Remove the setting.', file: voiding.file, fixable: true };
  }
  const [problem] = configs.flatMap((each) => each.unreadable);
  if (problem) {
    const file = problem.span.source.path;
    const reason = `VS Code may load servers from ${nameOf(file)} that Pretrust cannot see or stop, because ${problem.message}.`;
    return { cause: 'folder', reason, advice: 'Repair or delete the file.', file };
  }
  const nameless = unwanted.find(({ entry }) => !entry);
  if (!nameless) return undefined;
  const reason = `A server in ${nameOf(nameless.file)} has no name, and no entry of VS Code's deny list could match it.`;
  return { cause: 'folder', reason, advice: 'Give the server a name, or delete it.', file: nameless.file };
}

/** What about this editor keeps the deny list from holding, whatever is written. */
export function setupProblem(window: EditorWindow): EnforcementProblem | undefined {
  const problem = (reason: string, advice = STAY_RESTRICTED): EnforcementProblem => ({
    cause: 'setup',
    reason,
    advice,
  });
  if (isFork(window)) {
    const reason = `${brief(window.appName)} can start MCP servers without consulting VS Code's deny list.`;
    return problem(
      reason,
      'Switch a server off in its own MCP settings, and run "pretrust scan" before you open a folder.',
    );
  }
  if (!hasDenyList(window)) {
    const reason = `This editor is based on VS Code ${window.version}, and the deny list for MCP servers came with 1.130.`;
    return problem(reason, `Update the editor. ${STAY_RESTRICTED}`);
  }
  if (window.isSetByPolicy(DENY_LIST))
    return problem(`A policy of your organisation sets "${DENY_LIST}", so VS Code ignores Pretrust's entries.`);
  return window.settings.isUnreachable
    ? problem('Your settings are on the other side of this remote window, and Pretrust could not find them.')
    : undefined;
}

export const PAUSED: EnforcementProblem = {
  cause: 'paused',
  reason: "You removed Pretrust's entries from the deny list.",
  advice: 'Review the servers to put them back.',
};

export function writeProblem({ settings }: EditorWindow, failure: string): EnforcementProblem {
  const reason = `Pretrust could not edit your settings. ${failure}`;
  return { cause: 'settings', reason, advice: 'Repair the file, and Pretrust will try again.', file: settings.file };
}

/** For entries that are in the file and never take effect. */
export function readBackProblem(window: EditorWindow): EnforcementProblem {
  if (window.hasUnsavedSettings()) {
    const reason = 'Your settings.json has unsaved changes.';
    return { cause: 'settings', reason, advice: 'Save or revert it.', file: window.settings.file };
  }
  const reason = `VS Code has not taken up the entries in "${DENY_LIST}", and Pretrust cannot tell why.`;
  return { cause: 'setup', reason, advice: `Reload the window. ${STAY_RESTRICTED}` };
}
