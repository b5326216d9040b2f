import { unique } from '../model/collections.ts';
import type { FileChange, LaunchReport, Resolved } from '../model/report.ts';
import { capitalized, listOf, shellWord, visible } from '../text/visible.ts';
import { fileChangeLines } from './file-changes.ts';
import { boundInWords, definitionDiff, headline, type Question, type Row, withTilde } from './question.ts';

const section = (title: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];

function formLines({ command, args = [], shell, url, executable, cwd, receives }: Resolved, home: string): string[] {
  const words = command === undefined ? [] : [shell ? command : shellWord(command), ...args.map(shellWord)];
  const received = (as: string): string[] =>
    receives
      .filter((item) => item.as === as)
      .map(({ name, value, from = 'the config' }) =>
        visible(`${name}${value === undefined ? '' : `=${value}`}  (from ${from})`),
      );
  return [
    ...section(shell ? 'Line for a shell' : 'Command, one argument a line', words.map(visible)),
    ...section('Address', url === undefined ? [] : [visible(url)]),
    ...section(
      'Executable',
      command === undefined || shell ? [] : [visible(executable ?? 'not found on this machine')],
    ),
    ...section('Working directory', command === undefined ? [] : [visible(withTilde(cwd, home))]),
    ...section('Variables that it is given', received('variable')),
    ...section('Headers', received('header')),
  ];
}

function filesOf({ files, changes }: LaunchReport): string[] {
  const changed = new Set(changes?.files);
  const mark = (file: string): string =>
    !Object.hasOwn(files, file) ? '  (no longer used)' : changed.has(file) ? '  (changed)' : '';
  return unique([...Object.keys(files), ...changed]).map((file) => visible(file) + mark(file));
}

/** Everything about a question, as plain text with nothing left out. */
export function detailsOf(
  { launches, findings }: Question,
  home: string,
  coverage: readonly Row[],
  changes: readonly FileChange[] = [],
): string {
  const [launch] = launches;
  const forms = launches.flatMap(({ resolutions, file, line }) =>
    resolutions.map((form) => ({
      form,
      title: `${visible(file)}:${line}, read by ${listOf(form.clients) || 'no client that would start it'}`,
    })),
  );
  return [
    `${capitalized(headline(launch))} runs ${launch.when}.`,
    ...unique(
      launches.flatMap(({ changes }) =>
        changes?.from?.length ? `The change came from ${visible(listOf(changes.from))}.` : [],
      ),
    ),
    ...coverage.map(([label, text]) => `${label}: ${text}`),
    ...section(
      'Findings',
      findings.flatMap(({ severity, summary, remedy }) => [`${capitalized(severity)}: ${summary}.`, `  ${remedy}`]),
    ),
    ...section(
      'Changes to the definition',
      unique(launches.map((each) => definitionDiff(each).join('\n  '))).filter(Boolean),
    ),
    ...section('Changes to its files', fileChangeLines(changes)),
    ...forms.flatMap(({ form, title }) => ['', `== ${title}`, ...formLines(form, home)]),
    ...section(
      'Scripts and files that an approval binds',
      unique([
        ...launches.filter(({ enclosed }) => enclosed.length > 0).map((each) => `These are ${boundInWords(each)}.`),
        ...launches.flatMap(filesOf),
      ]),
    ),
    ...section('What an approval does not cover', unique(launches.flatMap(({ notCovered }) => notCovered))),
    '',
  ].join('\n');
}
