// A project's skills, commands and agents, as the files of another directory.

import { uniqueBy } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import type { Node } from '../../model/tree.ts';

type File = [path: string, content: string | { linkTo: string }];

/** With one of these a skill is a plugin, which loads programs by itself. */
const OF_A_PLUGIN = /^(\.claude-plugin|\.mcp\.json|\.lsp\.json|hooks|monitors|bin)$/i;
const PLAIN_PATH = /^[\p{L}\p{N} _./@+-]+$/u;
const DEEPEST = 8;

/** A prompt is copied and not linked, so that a checkout cannot give it a hook. `commands` replace those of its hooks. */
export function promptFiles(
  here: Folder,
  leftOut: ReadonlySet<string>,
  commands: readonly (readonly [Node, string])[],
): File[] {
  const { paths } = here;
  // A link can give a prompt a second name, under which it has no launch of its own.
  const real = (file: string): string => here.realPath(file) ?? file;
  const unwanted = new Set(Array.from(leftOut, real));
  const textOf = (file: string): string =>
    uniqueBy(
      commands.filter(([{ source }]) => real(source.path) === real(file)),
      ([{ offset }]) => String(offset),
    )
      .toSorted(([a], [b]) => b.offset - a.offset)
      .reduce((text, [{ offset, length }, line]) => {
        const end = /\s*$/.exec(text.slice(offset, offset + length))?.[0] ?? '';
        return text.slice(0, offset) + JSON.stringify(line) + end + text.slice(offset + length);
      }, here.read(file)?.text ?? '')
      // These would stand for the copy's directories. A name that could be read as more than a path is not written in.
      .replace(/\$\{CLAUDE_(PROJECT|SKILL)_DIR\}/g, (variable, which) => {
        const place = which === 'SKILL' ? paths.dirname(file) : here.root;
        return PLAIN_PATH.test(place) ? place : variable;
      });

  function filesIn(directory: string, at: string, depth = 0): File[] {
    const entries = here.peek(directory)?.type === 'directory' && depth < DEEPEST ? here.list(directory) : [];
    const isAmongSkills = at.startsWith('.claude/skills');
    const isSkill = at.startsWith('.claude/skills/') && entries.some(({ name }) => /^skill\.md$/i.test(name));
    return entries.flatMap(({ name }): File[] => {
      const [file, path] = [paths.join(directory, name), `${at}/${name}`];
      if (unwanted.has(real(file)) || (at.startsWith('.claude/skills/') && OF_A_PLUGIN.test(name))) return [];
      if (isSkill && !/^skill\.md$/i.test(name)) return [[path, { linkTo: file }]];
      if (here.isDirectory(file)) return filesIn(file, path, depth + 1);
      if (isSkill) return [[path, textOf(file)]];
      // What several skills share lies beside them.
      if (isAmongSkills) return at === '.claude/skills' ? [] : [[path, { linkTo: file }]];
      if (at.startsWith('.claude/workflows')) return [[path, { linkTo: file }]];
      return /\.md$/i.test(name) ? [[path, textOf(file)]] : [];
    });
  }

  // The nearest comes last, and so replaces another of its name.
  return here
    .ancestors(here.root)
    .filter((directory) => here.owns(directory) && !here.isHome(directory))
    .toReversed()
    .flatMap((directory) =>
      ['agents', 'commands', 'skills', 'output-styles', 'workflows'].flatMap((kind) =>
        filesIn(paths.join(directory, '.claude', kind), `.claude/${kind}`),
      ),
    );
}
