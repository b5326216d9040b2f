// The modals. In each the first button is the default and does nothing that cannot be undone. None is marked as the
// close affordance: VS Code then makes Enter press the next one.
import os from 'node:os';
import { isOpen, unique } from '@pretrust/core/model';
import { commandLine, findingLines, headline, type Question, type Row, rowsOf } from '@pretrust/core/present';
import { brief, capitalized, clip, count, listOf, quoted } from '@pretrust/core/text';
import type { EnforcementProblem } from '@pretrust/enforcement';
import { fromHome } from '@pretrust/system';
import * as vscode from 'vscode';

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

/** A modal's font is proportional, so columns cannot line up. The command gets a paragraph to itself instead. */
function bodyOf(question: Question, rows: readonly Row[]): string[][] {
  const lines = (wanted: boolean): string[] =>
    rows.filter(([label]) => /^(Runs|Connects)$/.test(label) === wanted).map(([label, text]) => `${label}: ${text}`);
  // Notes are left out when there is a warning or an error.
  const findings = question.findings.filter((finding) => isOpen(finding, 'warning'));
  return [findingLines(findings.length > 0 ? { ...question, findings } : question), lines(true), lines(false)];
}

const counter = (index: number, total: number): string => (total > 1 ? `  (${index + 1} of ${total})` : '');

export function askAboutServer(
  question: Question,
  coverage: readonly Row[],
  index: number,
  total: number,
): Promise<"Don't Start" | 'Allow' | 'Show Details' | 'Review All' | undefined> {
  const rows = [...rowsOf(question, os.homedir()), ...coverage];
  const title = `Start ${headline(question.launches[0])}?${counter(index, total)}`;
  return modal(title, bodyOf(question, rows), ["Don't Start", 'Allow', 'Show Details', 'Review All']);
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
  const title = `This folder makes git run a program, through ${quoted(launch.name)}`;
  return modal(
    title,
    [...bodyOf(question, rows), [consequence]],
    [trusted ? 'Not Now' : 'Stay Restricted', 'Disarm…', 'Allow', 'Show Details'],
  );
}

export function explainProblem({
  reason,
  advice,
  file,
  fixable,
}: EnforcementProblem): Promise<'Remove the Setting' | 'Open the File' | undefined> {
  const consequence = vscode.workspace.isTrusted
    ? 'This folder is trusted, so its servers may already have run. Pretrust keeps stopping those that it can see, but cannot keep them from starting.'
    : 'Restricted Mode still keeps the servers from starting. Do not trust the folder yet.';
  const buttons = [
    ...(fixable ? (['Remove the Setting'] as const) : []),
    ...(file ? (['Open the File'] as const) : []),
  ];
  return modal('"Don\'t Start" is not enforced in this folder', [[`${reason} ${advice}`], [consequence]], buttons);
}

const LISTED_CHANGES = 12;

export async function confirmChanges(
  title: string,
  changes: readonly string[],
  notes: readonly string[],
  button: string,
  cancel = 'Not Now',
): Promise<boolean> {
  const listed =
    changes.length > LISTED_CHANGES
      ? [...changes.slice(0, LISTED_CHANGES), `And ${changes.length - LISTED_CHANGES} more.`]
      : changes;
  return (await modal(title, [listed, notes.slice(-LISTED_CHANGES)], [cancel, button])) === button;
}

/** Servers that are allowed with the same digest in another clone or worktree. */
export function askAboutAllowedElsewhere(
  questions: readonly Question[],
  files: readonly string[],
): Promise<'Ask About Each' | 'Allow' | undefined> {
  const launches = questions.map((question) => question.launches[0]);
  const lines = launches
    .slice(0, LISTED_CHANGES)
    .map((launch) => `${brief(launch.name)}: ${clip(commandLine(launch.resolved), 100)}`);
  const more = launches.length > lines.length ? [`And ${launches.length - lines.length} more.`] : [];
  const where = clip(listOf(files.map((file) => brief(fromHome(file)))), 200);
  const uncovered = unique(questions.flatMap((question) => question.launches.flatMap(({ notCovered }) => notCovered)));
  const same = [
    `The definitions and the files that they run equal those that you allowed in ${where}.`,
    ...(uncovered.length > 0 ? [`Not compared: ${listOf(uncovered)}.`] : []),
  ];
  return modal(
    `Allow ${count(launches.length, 'MCP server')} that you have allowed elsewhere?`,
    [[...lines, ...more], same],
    ['Ask About Each', 'Allow'],
  );
}

const LISTED_UNBLOCKABLE = 4;

/** One summary for the hooks, helpers and tasks that are rated an error. */
export function explainUnblockable(
  questions: readonly Question[],
): Promise<'Not Now' | 'Stay Restricted' | 'Show Them' | undefined> {
  const trusted = vscode.workspace.isTrusted;
  const listed = questions
    .slice(0, LISTED_UNBLOCKABLE)
    .map(({ launches: [launch], findings: [worst] }) => [
      `${capitalized(headline(launch))} in ${brief(launch.file)} ${worst?.summary}. It runs ${launch.when}.`,
    ]);
  const more = questions.length > listed.length ? [`And ${questions.length - listed.length} more.`] : [];
  const inEditor = trusted
    ? 'This folder is trusted, so VS Code may run them, or may already have.'
    : 'In VS Code, only staying in Restricted Mode prevents them.';
  const limits = `Pretrust can block MCP servers, but not these. ${inEditor} An agent in a terminal runs them either way, unless you start it with "pretrust guard".`;
  const title = `This folder has ${count(questions.length, 'dangerous hook, helper or task', 'dangerous hooks, helpers or tasks')}`;
  return modal(title, [...listed, more, [limits]], [trusted ? 'Not Now' : 'Stay Restricted', 'Show Them']);
}

export function confirmRisky(question: Question): Promise<'Not Now' | 'Allow' | undefined> {
  const paragraphs = bodyOf(question, rowsOf(question, os.homedir()));
  return modal(`Allow ${headline(question.launches[0])}?`, paragraphs, ['Not Now', 'Allow']);
}
