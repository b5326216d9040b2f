// The modals. In each the first button is the default and does nothing that cannot be undone. None is marked as the
// close affordance: VS Code then makes Enter press the next one.
import os from 'node:os';
import {
  aligned,
  clip,
  commandLine,
  findingLines,
  headline,
  listOf,
  type Question,
  type Row,
  rowsOf,
  unique,
} from '@pretrust/core';
import { isInstalled } from '@pretrust/system';
import * as vscode from 'vscode';
import type { Gap } from '../gate/gaps.ts';
import type { GateState } from '../gate/gate.ts';

async function modal<T extends string>(
  title: string,
  paragraphs: readonly (readonly string[])[],
  buttons: readonly T[],
): Promise<T | undefined> {
  const detail = paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
  return vscode.window.showWarningMessage(title, { modal: true, detail }, ...buttons);
}

/** Says "Blocked" only of what has been read back. */
export function coverageRow({ launches }: Question, { pass, held, gap }: GateState): Row {
  const here = pass.servers.filter(({ place }) => launches.some((launch) => launch.place === place));
  const others = unique(launches.flatMap(({ clients }) => clients)).filter((client) => client !== 'VS Code');
  const installed = others.filter(isInstalled);
  const named = installed.length === 1 ? `${installed[0]} is` : `${listOf(installed) || 'Other clients'} are`;
  const uncovered = others.length > 0 ? ` ${named} not covered.` : '';
  if (here.length === 0) return ['Not enforced:', `this window does not load it.${uncovered}`];
  if (gap?.cause !== 'folder' && here.every((server) => held.has(server)))
    return ['Blocked', `in VS Code until you allow it.${uncovered}`];
  return ['Not enforced.', `${gap?.reason ?? 'VS Code has not confirmed the entry in its deny list.'}${uncovered}`];
}

const counter = (index: number, total: number): string => (total > 1 ? `  (${index + 1} of ${total})` : '');

export function askAboutServer(
  question: Question,
  state: GateState,
  index: number,
  total: number,
): Promise<"Don't Start" | 'Allow' | 'Show Details' | 'Review All' | undefined> {
  const rows = [...rowsOf(question, os.homedir()), coverageRow(question, state)];
  const title = `Start ${headline(question.launches[0])}?${counter(index, total)}`;
  return modal(title, [findingLines(question), aligned(rows)], ["Don't Start", 'Allow', 'Show Details', 'Review All']);
}

/** Pretrust cannot block git, so there is no "Don't Start". */
export function askAboutGit(
  question: Question,
): Promise<'Not Now' | 'Stay Restricted' | 'Disarm…' | 'Allow' | 'Show Details' | undefined> {
  const [launch] = question.launches;
  const trusted = vscode.workspace.isTrusted;
  const consequence = trusted
    ? 'This folder is trusted, so git may already have run the program. Pretrust cannot stop git.'
    : 'Trusting this folder would run it, because VS Code then runs git. So would git in a terminal or an agent. Pretrust cannot stop git.';
  const rows: Row[] = [
    ['Runs', clip(commandLine(launch.resolved), 420)],
    ['When', launch.when],
    ...rowsOf(question, os.homedir()).slice(-1),
  ];
  const title = `This folder makes git run a program: ${headline(launch)}`;
  return modal(
    title,
    [findingLines(question), aligned(rows), [consequence]],
    [trusted ? 'Not Now' : 'Stay Restricted', 'Disarm…', 'Allow', 'Show Details'],
  );
}

export function explainGap({
  reason,
  advice,
  file,
  fixable,
}: Gap): Promise<'Remove the Setting' | 'Open the File' | undefined> {
  const consequence = vscode.workspace.isTrusted
    ? 'This folder is trusted, so its servers may already have run. Pretrust keeps stopping those that it can see, but cannot keep them from starting.'
    : 'Restricted Mode still keeps the servers from starting. Do not trust the folder yet.';
  const buttons = [
    ...(fixable ? (['Remove the Setting'] as const) : []),
    ...(file ? (['Open the File'] as const) : []),
  ];
  return modal('"Don\'t Start" is not enforced in this folder', [[`${reason} ${advice}`], [consequence]], buttons);
}

export async function confirmRemoval(): Promise<boolean> {
  const detail =
    'Your own entries and your decisions stay. Servers that you have not allowed can start in trusted folders until you next open a window or review them.';
  return (
    (await modal(
      "Remove all of Pretrust's entries from VS Code's deny list?",
      [[detail]],
      ['Keep Them', 'Remove All Blocks'],
    )) === 'Remove All Blocks'
  );
}

const LISTED_CHANGES = 12;

export async function confirmChanges(
  title: string,
  changes: readonly string[],
  notes: readonly string[],
  button: string,
): Promise<boolean> {
  const listed =
    changes.length > LISTED_CHANGES
      ? [...changes.slice(0, LISTED_CHANGES), `And ${changes.length - LISTED_CHANGES} more.`]
      : changes;
  return (await modal(title, [listed, notes.slice(-LISTED_CHANGES)], ['Not Now', button])) === button;
}
