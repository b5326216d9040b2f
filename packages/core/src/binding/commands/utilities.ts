// Everyday programs that load nothing unless they are told to.

import { ownSource } from '../../lookup/project.ts';
import { setOf } from '../../model/collections.ts';
import { parseOptions } from '../../syntax/options.ts';
import { GAP, isComputed } from '../site/words.ts';
import type { Call, Forms } from './call.ts';

/** The options by which a program that otherwise loads nothing starts another. */
export const STARTING_OPTIONS = new Map(
  Object.entries({
    ssh: '-o -F',
    scp: '-o -F -S',
    rsync: '-e --rsh',
    nc: '-e -c',
    hash: '-p',
    rg: '--pre --hostname-bin',
    sort: '--compress-program',
    wget: '--use-askpass',
    install: '--strip-program',
  }).map(([name, options]) => [name, setOf(options)]),
);

export function bindStartingOptions({ site, name, args }: Call): void {
  const valued = STARTING_OPTIONS.get(name);
  for (const { name: option, value } of valued ? parseOptions(args, { valued, mixed: true }).options : []) {
    const line = option === '-o' ? /^\w+Command[= ](.*)/is.exec(value)?.[1] : value;
    if (!line || !valued?.has(option)) continue;
    if (option !== '-F') site.follow('code', line, { language: 'shell' });
    else if (!isComputed(line)) site.with({ config: 'runs' }).follow('config', site.path(line));
  }
}

export const utilities: Forms = {
  'cp mv ln install rsync tee': ({ site, name, args }) => {
    const files = parseOptions(args, { valued: STARTING_OPTIONS.get(name) ?? new Set(), mixed: true }).operands;
    const isIntoDirectory =
      name !== 'tee' && site.folder.isDirectory(site.ownPath(files.at(-1) ?? '') ?? site.binding.launch.file);
    const target = name === 'tee' ? files : files.splice(-1);
    for (const file of isIntoDirectory ? [] : target) site.writes(file);
    for (const file of name === 'tee' ? [] : files) site.writes(`${target[0]}/${site.folder.paths.basename(file)}`);
  },

  'awk gawk sed': ({ site, name, args }) => {
    const parsed = parseOptions(args, { valued: setOf('-f --file -e -F -v'), mixed: true });
    const program = parsed.has('-e') ? parsed.all('-e').join('\n') : (parsed.operands[0] ?? '');
    for (const file of parsed.all('-f', '--file')) site.follow('script', file, { language: 'other' });
    const runsLines =
      name === 'sed'
        ? /(^|[;\n\d$])e(\s|$)|\/[gip]*e[gip]*(;|$)/
        : /system *\(|\| *(["&]|getline)|\bprintf?\b[^;}"/|]{0,200}\| *\w|@(include|load)/;
    if (runsLines.test(program)) site.follow('code', GAP, { language: 'shell' });
  },

  // Its programs start nothing, but a hook's verdict can rest on one.
  jq: ({ site, args }) => {
    const isValue = (index: number): boolean =>
      [1, 2].some((back) => /^--(arg|argjson|slurpfile|rawfile)$/.test(args[index - back] ?? ''));
    const parsed = parseOptions(
      args.filter((_, index) => !isValue(index)),
      { valued: setOf('-L'), mixed: true },
    );
    const [program = ''] = parsed.operands;
    const isInFile = parsed.has('-f', '--from-file');
    const file = isInFile ? site.ownPath(program) : undefined;
    const text = file && site.bind(file) ? (ownSource(site.folder, file)?.text ?? '') : program;
    if (/\b(include|import) ?"/.test(text)) site.follow('widely', `${GAP}.jq`);
  },

  // Without one of these options it only lists files.
  find: ({ site, args }) => {
    const rest = args.slice(args.findIndex((word) => !/^-[HLPE]$/.test(word)));
    const count = rest.findIndex((word) => /^[-(!]/.test(word));
    const roots = count > 0 ? rest.slice(0, count) : ['.'];
    args.forEach((option, start) => {
      if (!/^-(exec|ok)(dir)?$/.test(option)) return;
      const end = args.findIndex((word, index) => index > start && /^[;+]$/.test(word));
      site.binding.budget.spend(args.length * roots.length, 'tokens');
      for (const root of roots) {
        const command = args
          .slice(start + 1, end < 0 ? undefined : end)
          .map((word) => word.replaceAll('{}', `${root}/${GAP}`));
        site.at(option.endsWith('dir') ? GAP : undefined).follow('command', command);
      }
    });
  },

  'gh glab': ({ site, args }) => {
    if (/^([pm]r (checkout|co|create|merge|close)|repo (sync|create)|issue develop)\b/.test(args.join(' ')))
      site.follow('command', ['git', 'push']);
  },

  command: ({ args }) => (/^-[vV]$/.test(args[0] ?? '') ? undefined : false),
};
