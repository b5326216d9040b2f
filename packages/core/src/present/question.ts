// The question about a launch, as plain text: the same in the editor's modal and in a terminal.

import { groupBy, groupsByKey, unique, uniqueBy } from '../model/collections.ts';
import type { Finding, LaunchReport, Received, Report, Resolved, Target } from '../model/report.ts';
import { isOpen, isUndecided, NOUNS, worstFirst } from '../model/report.ts';
import { lineDiff } from '../text/diff.ts';
import { brief, capitalized, clip, count, listOf, quoted, shellWord, visible } from '../text/visible.ts';
import { advisoryAge } from './scope.ts';

/** Launches that are asked about together: the same name and command line, perhaps in several files. */
export interface Question {
  readonly root: string;
  readonly launches: readonly [LaunchReport, ...LaunchReport[]];
  /** Of the list of malicious packages, if one was consulted. */
  readonly advisoryAge?: string | undefined;
  /** Worst first. */
  readonly findings: readonly Finding[];
}

export type Row = readonly [label: string, text: string];

/** One client writes `./s.js` where another writes `${workspaceFolder}/s.js`, and a third `s.js`. */
export function samenessOf(
  root: string,
  { id, kind, name, directory, resolved: { command, args = [], url } }: LaunchReport,
): string {
  const project = `${root}/${directory === '.' ? '' : `${directory}/`}`.replaceAll('\\', '/');
  const plain = (word = ''): string =>
    `${word}/`
      .replaceAll('\\', '/')
      .replaceAll(project, './')
      .replace(/^\.\/(?=.)/, '');
  return JSON.stringify(kind === 'git' ? id : [kind, name, directory, [command, ...args].map(plain), url]);
}

export function questionsFor(report: Report, launches: readonly LaunchReport[]): Question[] {
  const bySubject = groupsByKey(report.findings, ({ subject }) => subject ?? '');
  return groupBy(launches, (launch) => samenessOf(report.root, launch)).map((group) => {
    const all = group.flatMap(({ id }) => bySubject.get(id) ?? []);
    return {
      root: report.root,
      launches: group,
      advisoryAge: advisoryAge(report),
      findings: uniqueBy(all, ({ summary }) => summary).toSorted(worstFirst),
    };
  });
}

/** The questions about these launches, which also cover the same undecided launches in the report's other files. */
export function questionsAbout(report: Report, launches: readonly LaunchReport[]): Question[] {
  const open = new Set(launches.filter(isUndecided).map((launch) => samenessOf(report.root, launch)));
  const twins = report.launches.filter((launch) => isUndecided(launch) && open.has(samenessOf(report.root, launch)));
  return questionsFor(
    report,
    uniqueBy([...launches, ...twins], ({ id }) => id),
  );
}

/** The whole command line, with every character visible. */
export function commandLine(target: Target & Pick<Resolved, 'executable'>): string {
  const { command, args = [], shell, url, executable } = target;
  const program = command === undefined ? [] : [shell ? command : shellWord(executable ?? command)];
  const line = [...program, ...args.map(shellWord)].join(' ');
  return visible([line, url].filter(Boolean).join(', or connects to ') || '(nothing)');
}

export const headline = ({ kind, name }: LaunchReport): string => `${NOUNS[kind]} ${quoted(name)}`;

export function withTilde(path: string, home: string): string {
  return path === home || path.startsWith(`${home}/`) || path.startsWith(`${home}\\`)
    ? `~${path.slice(home.length)}`
    : path;
}

export function receivedText({ name, as, value, from }: Received): string {
  const label = as === 'header' ? `header ${brief(name)}` : brief(name);
  return `${label}${value === undefined ? '' : `=${brief(value)}`}${from ? ` (from ${brief(from)})` : ''}`;
}

/** It runs code of the folder's that its author may be editing, and that code holds no error. */
export function canAllowWhileEditing({ launches, findings }: Question): boolean {
  const isEditable = ({ kind, runsOwnCode, changes }: LaunchReport): boolean =>
    kind !== 'git' && (runsOwnCode || (changes !== undefined && changes.before === undefined));
  return launches.every(isEditable) && !findings.some((finding) => isOpen(finding, 'error'));
}

/** The branch that "Allow and Follow" would follow: for a launch that runs the folder's code, in a clone with a remote. */
export const followableBranch = (question: Question): string | undefined =>
  canAllowWhileEditing(question) &&
  question.launches.every(({ runsOwnCode, checkout }) => runsOwnCode && checkout?.followable)
    ? question.launches[0].checkout?.followable?.branch
    : undefined;

/** How an approval lasts, to follow the word "allowed". */
export const standingInWords = ({ whileEditing, follows }: LaunchReport): string =>
  follows ? `, following ${brief(follows)}` : whileEditing ? ' while you edit it' : '';

/** What an approval covers besides the definition, as in "tools/s.js and 41 other code files under tools/". */
export function boundInWords({ named, enclosed }: LaunchReport): string {
  const files =
    named.length > 4 ? [...named.slice(0, 3).map(brief), count(named.length - 3, 'more file')] : named.map(brief);
  const places = enclosed.map(({ directory, files: number }) => {
    const place = directory === '.' ? 'in the project' : `under ${brief(directory)}/`;
    return number === 0
      ? `any code that is added ${place}`
      : `${count(number, named.length > 0 ? 'other code file' : 'code file')} ${place}`;
  });
  return listOf([
    ...files,
    ...(places.length > 4 ? [...places.slice(0, 3), `code in ${places.length - 3} more directories`] : places),
  ]);
}

/** How much of each part is shown. A part that is cut says what it left out. */
export interface Budget {
  /** How many forms of a row are shown when the clients disagree. */
  readonly forms: number;
  /** In characters. */
  readonly command: number;
  readonly row: number;
}
export const USUAL_BUDGET: Budget = { forms: 3, command: 420, row: 240 };
export const WHOLE: Budget = { forms: Infinity, command: Infinity, row: Infinity };

export function findingLines({ findings }: Question, most = Infinity): string[] {
  const lines = findings.slice(0, most).map(({ severity, summary }) => `${capitalized(severity)}: ${summary}.`);
  return findings.length > most ? [...lines, `And ${count(findings.length - most, 'more finding')}.`] : lines;
}

export function rowsOf({ launches, advisoryAge: age }: Question, home: string, budget = USUAL_BUDGET): Row[] {
  const whole = budget === WHOLE;
  const forms = launches.flatMap(({ resolutions, file }) => resolutions.map((form) => ({ ...form, file })));
  /** One row, or one for each value when the files or their readers disagree. */
  const rows = (label: string, width: number, textOf: (form: Resolved) => string): Row[] => {
    const groups = groupBy(forms, textOf);
    const shown = groups.slice(0, budget.forms);
    const found = shown.flatMap((group): Row[] => {
      const text = clip(textOf(group[0]), width / shown.length);
      if (groups.length === 1) return text ? [[label, text]] : [];
      const readers = unique(group.flatMap(({ clients, file }) => (clients.length > 0 ? clients : brief(file))));
      return [[label, `${text || 'nothing'}  [${readers.join(', ')}]`]];
    });
    return groups.length > shown.length
      ? [...found, [label, `and ${count(groups.length - shown.length, 'other form')}, not shown`]]
      : found;
  };
  const [{ resolved }] = launches;
  // A dialog is short of room, and the command already shows the script that it names.
  const bound = unique(launches.filter(({ enclosed }) => whole || enclosed.length > 0).map(boundInWords))
    .filter(Boolean)
    .join('; ');
  const unbound = unique(launches.flatMap(({ notCovered }) => notCovered));
  const diff = unique(launches.map((launch) => definitionDiff(launch).join('\n'))).flatMap((lines) =>
    lines ? lines.split('\n') : [],
  );
  const from = unique(launches.flatMap(({ changes }) => changes?.from ?? []));
  const followable =
    whole && followableBranch({ root: '', launches, findings: [] }) && launches[0].checkout?.followable;
  const places = launches.map(
    ({ file, line, clients, kind }) =>
      `${brief(file)}:${line}${kind === 'git' ? '' : ` (${clients.join(', ') || 'no client starts it'})`}`,
  );
  return [
    ...rows(resolved.command === undefined ? 'Connects' : 'Runs', budget.command, commandLine),
    ...(resolved.command === undefined ? [] : rows('In', budget.row, ({ cwd }) => visible(withTilde(cwd, home)))),
    ...rows('Receives', budget.row, ({ receives }) => receives.map(receivedText).join(', ')),
    ...(diff.length > 0
      ? [['Changed', clip(diff.join(whole ? `\n${' '.repeat(10)}` : '   '), budget.row)] as const]
      : []),
    ...(from.length > 0 ? [['From', clip(listOf(from.map(brief)), budget.row)] as const] : []),
    ...(bound ? [['Binds', clip(bound, budget.row)] as const] : []),
    ...(whole && unbound.length > 0 ? [['Caveat', `a yes lasts through changes to ${listOf(unbound)}`] as const] : []),
    ...(age && launches[0].packages.some((text) => !text.startsWith('oci:'))
      ? [['Checked', `against a list of malicious packages ${age}`] as const]
      : []),
    ...(followable ? [['Clone of', `${brief(followable.branch)} at ${visible(followable.remote)}`] as const] : []),
    ['Declared', clip(places.join(', '), budget.row)],
  ];
}

export const aligned = (rows: readonly Row[]): string[] => rows.map(([label, text]) => `${label.padEnd(9)} ${text}`);

export function definitionDiff({ changes, definition }: LaunchReport): string[] {
  return changes?.before === undefined ? [] : lineDiff(changes.before, definition);
}
