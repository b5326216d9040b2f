// Plans how to switch off the git programs that are refused, or rated a warning or an error.

import { randomUUID } from 'node:crypto';
import {
  examineLaunch,
  gitLaunches,
  parseGitConfig,
  provenanceOf,
  ScanBudgets,
  type Snapshot,
  walk,
} from '@pretrust/core';
import type { Launch, LaunchReport, Span } from '@pretrust/core/model';
import { Folder, groupBy, isOpen, overlay, Source, unique } from '@pretrust/core/model';
import { commandLine } from '@pretrust/core/present';
import { brief, clip, quoted } from '@pretrust/core/text';

export const MARK = '# Disarmed by Pretrust: ';
const HOOKS_PATH = 'core.hooksPath (git then runs no hook from there, and uses those in its own directory)';
const INCLUDE =
  "an include (git then loses all of that file's settings, and commits files unfiltered if it set a filter)";
const UNFILTERED = ' (git then commits its files unfiltered, or stops if the filter is required)';
/** Switching one value off can bring an earlier one to life, so the plan is made in rounds. */
const ROUNDS = 50;

export type DisarmStep =
  | { readonly file: string; readonly before: Uint8Array; readonly after: Uint8Array }
  | { readonly file: string; readonly renamed: string };

export interface DisarmPlan {
  /** The launches that it switches off. */
  readonly launches: readonly LaunchReport[];
  /** Every path is real and inside the folder. */
  readonly steps: readonly DisarmStep[];
  /** A line for each change, safe to show. */
  readonly changes: readonly string[];
  /** A line for each thing that stays armed or could not be read. */
  readonly left: readonly string[];
}

export function planDisarm(opened: Folder, snapshot: Snapshot): DisarmPlan {
  const { host, realRoot, paths } = opened;
  const { repositories, failures } = walk(new Folder(host, realRoot));
  const planned = new Map<string, Uint8Array | undefined>();
  const renames: DisarmStep[] = [];
  const launches: LaunchReport[] = [];
  const changes: string[] = [];
  const left: string[] = [];

  for (let round = 1, progress = true; progress; round++) {
    const folder = new Folder(overlay(host, planned), realRoot);
    const inside = (file: string): string | undefined => {
      const real = host.realPath(file);
      return real !== undefined && folder.isInside(realRoot, real) && round <= ROUNDS ? real : undefined;
    };
    const isTracked = (file: string): boolean => provenanceOf(folder).isTracked(host.realPath(file) ?? file) === true;
    const entries: { file: string; span: Span }[] = [];
    const count = changes.length;
    left.length = 0;
    const commentOutLater = (span: Span, what: string): void => {
      const file = inside(span.source.path) ?? '';
      entries.push({ file, span });
      changes.push(`Comment out ${brief(folder.relative(file))}:${span.source.position(span.offset).line}, ${what}`);
    };
    for (const { launch, report, label, isError } of flagged(folder, repositories, snapshot)) {
      const { entry, includes = [], isHookFile } = launch.git ?? {};
      const directory = isHookFile ? inside(paths.dirname(launch.file)) : undefined;
      const hook = directory && paths.join(directory, paths.basename(launch.file));
      const edited = hook ?? (entry && inside(entry.source.path));
      if (edited) launches.push(report);
      if (hook && planned.has(hook)) continue;
      // A checkout takes back an edit to a tracked file. An error is worth the loss of all else that git finds there.
      const comesBack = edited !== undefined && isTracked(edited);
      const leadingThere = comesBack && isError ? [...(hook && entry ? [entry] : []), ...includes] : [];
      const cut = leadingThere.find(({ source }) => inside(source.path) && !isTracked(source.path));
      const caveat = comesBack && !cut ? ' (git tracks that file, so a checkout or a stash switches it on again)' : '';
      if (cut) commentOutLater(cut, cut === entry ? HOOKS_PATH : INCLUDE);
      if (hook) {
        // A link or an include could wait for a name that can be guessed, and would then arm the file again.
        const renamed = `${hook}.disarmed-${randomUUID().slice(0, 8)}`;
        planned.set(hook, undefined);
        renames.push({ file: hook, renamed });
        changes.push(`Rename ${brief(folder.relative(hook))} to ${brief(paths.basename(renamed))}${caveat}`);
      } else if (entry && edited) {
        const isFilter = /^filter\..*\.(clean|process)$/s.test(launch.name);
        commentOutLater(entry, (isHookFile ? HOOKS_PATH : label) + (isFilter ? UNFILTERED : '') + caveat);
      } else {
        const why = round > ROUNDS ? `its key has more than ${ROUNDS} values` : 'it is outside the folder';
        left.push(
          `${label} in ${brief(folder.relative(host.realPath(launch.file) ?? launch.file))} stays on, because ${why}`,
        );
      }
    }
    for (const group of groupBy(entries, ({ file }) => file)) {
      const [{ file }] = group;
      const spans = group.map(({ span }) => span);
      planned.set(file, commentOut(folder.bytes(file) ?? new Uint8Array(), spans));
    }
    for (const { path, cause, message } of failures) folder.report(path, cause, message);
    for (const { span, message } of folder.problems)
      left.push(`${brief(folder.relative(span.source.path))} cannot be read in full: ${message}`);
    progress = changes.length > count;
  }

  const original = new Folder(host, realRoot);
  const edits = [...planned].flatMap(([file, after]) =>
    after ? { file, after, before: original.bytes(file) ?? new Uint8Array() } : [],
  );
  return {
    launches,
    steps: [...edits, ...renames],
    changes: unique(changes).toSorted(new Intl.Collator('en', { numeric: true }).compare),
    left: unique(left),
  };
}

function* flagged(
  folder: Folder,
  repositories: readonly string[],
  snapshot: Snapshot,
): Generator<{ launch: Launch; report: LaunchReport; label: string; isError: boolean }> {
  const shared = new ScanBudgets();
  for (const launch of gitLaunches(folder, repositories)) {
    const { report, findings } = examineLaunch(folder, launch, snapshot, shared);
    const label = launch.git?.isHookFile
      ? quoted(report.name)
      : `${brief(report.name)} = ${clip(commandLine(report.resolved), 120)}`;
    if (report.decision === 'denied' || findings.some((finding) => isOpen(finding, 'warning')))
      yield { launch, report, label, isError: findings.some((finding) => isOpen(finding, 'error')) };
  }
}

/** The zero-based line of each offset, counting line feeds alone, as git does. */
function lineFinder(text: string): (offset: number) => number {
  const source = new Source('', text.replaceAll('\r', ' '));
  return (offset) => source.position(offset).line - 1;
}

/** Works on bytes, so that whatever else the file holds comes through unchanged. No line is added or removed. */
function commentOut(bytes: Uint8Array, spans: readonly Span[]): Uint8Array {
  const text = Buffer.from(bytes).toString('latin1');
  const byteLine = lineFinder(text);
  // A key can share its line with section headers, which must stay.
  const { entries } = parseGitConfig(new Source('', text.replace(/^\xef\xbb\xbf/, '   ')));
  const columns = new Map(
    entries.map(({ whole: { offset } }) => [byteLine(offset), offset - text.lastIndexOf('\n', offset) - 1]),
  );
  const lines = text.split('\n');
  const lineOf = lineFinder(spans[0]?.source.text ?? '');
  const marked = spans.flatMap(({ offset, length }) =>
    Array.from({ length: lineOf(offset + length) - lineOf(offset) + 1 }, (_, index) => lineOf(offset) + index),
  );
  for (const index of new Set(marked)) {
    const line = lines[index] ?? '';
    const column = columns.get(index) ?? 0;
    lines[index] = line.slice(0, column) + MARK + line.slice(column);
  }
  return Buffer.from(lines.join('\n'), 'latin1');
}
