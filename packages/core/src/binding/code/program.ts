// What a JavaScript or Python program loads. A loader that is used in any but an understood way binds the project.

import { unique } from '../../model/collections.ts';
import type { Language } from '../../model/launch.ts';
import { memoizeLast, memoizeWeakly } from '../../model/memoize.ts';
import { parseProgram } from '../../syntax/program.ts';
import { type Expression, NO_VALUE, type ProgramTree } from '../../syntax/program-tree.ts';
import { isEnvFile } from '../commands/environment.ts';
import { isFormatter } from '../site/closed-lists.ts';
import type { Run, Site } from '../site/site.ts';
import { LIBRARIES } from '../site/variables.ts';
import { choices, GAP, withStandIns } from '../site/words.ts';
import { Constants, SEE_THROUGH } from './constants.ts';
import { canLoad, formOf, type Load } from './loaders.ts';
import { keyOf, Names, UNKNOWN } from './names.ts';

/** What is the same for every launch that runs the program. */
interface Summary {
  readonly constants: Constants;
  readonly calls: readonly { api: string; args: readonly Expression[] }[];
  /** The members that may be variables. An environment is passed around too freely to tell which child gets it. */
  readonly variables: Names['members'];
  readonly loadsAnything: boolean;
  /** The texts that it hands to other code. */
  readonly strings: () => string[];
  /** A script often keeps its formatters in a table, and picks one at run time. */
  readonly formatters: readonly string[];
  readonly readsEnvFiles: boolean;
}

const IS_PATH = /^(\/|(os\.)?path\.\w+|pathlib\.Path)$/;
const SEARCH_PATHS = /^(sys\.(meta_)?path|module\.paths|__path__|require\.extensions|(zx\.)?\$\.(cwd|shell|prefix))/;
/** The methods of Flask's config, of SQLite and of asyncio's loop that run a file of any name. */
const RUNS_FILE = /^(from_(pyfile|envvar)|load_?[eE]xtension|subprocess_(exec|shell))$/;

const STARTS_PROGRAM = /^(child_process|subprocess|execa|os\.system|Bun\.spawn)/;
const quotedFormatters = (text: string): string[] =>
  unique(text.match(/(?<=['"`](npx )?)[a-z][\w-]{3,30}(?=['"` ])/g) ?? []).filter(isFormatter);

function summaryOf(tree: ProgramTree, code: string, file: string | undefined, sharesTop: boolean): Summary {
  const names = new Names(tree, sharesTop);
  const constants = new Constants(names, file);
  // Python's modules and functions are members of whichever module imported them.
  const apisOf = (value: Expression = UNKNOWN): string[] =>
    constants
      .apis(value)
      .map((api) =>
        api
          .replace(/^[\w.]+\.(?=(subprocess|importlib|runpy)(\.|$))/, '')
          .replace(/^[\w.]+(?=\.(check_call|check_output|Popen)$)/, 'subprocess'),
      );
  const calls = names.calls.flatMap(({ callee, args }) => [
    ...apisOf(callee).flatMap((api) => (formOf(api) ? { api, args } : [])),
    // A method of Python's paths writes to its object.
    ...(callee.kind === 'member' && /^write_(text|bytes)$/.test(keyOf(callee))
      ? [{ api: 'fs.writeFile', args: [callee.object] }]
      : []),
    ...(RUNS_FILE.test(keyOf(callee)) ? [{ api: 'eval', args: [] }] : []),
  ]);
  const handedOn = names.handedOn.concat(
    names.calls.flatMap(({ callee, args }) =>
      apisOf(callee).some((api) => IS_PATH.test(api) || SEE_THROUGH.test(api))
        ? []
        : [
            ...args,
            ...(callee.kind === 'member' &&
            /^(read_(text|bytes)|open|split)$/.test(keyOf(callee)) &&
            callee.object.kind !== 'name'
              ? [callee.object]
              : []),
          ],
    ),
  );
  return {
    constants,
    calls,
    variables: names.members.filter(({ key }) => /^[A-Z][A-Z\d_]*$/.test(key)),
    loadsAnything:
      tree.isPartial ||
      names.members.some(({ target }) => apisOf(target).some((api) => SEARCH_PATHS.test(api))) ||
      handedOn.some((value) => apisOf(value).some((api) => canLoad(api) && !/^(module|Bun|Deno|code|test)$/.test(api))),
    formatters: calls.some(({ api }) => STARTS_PROGRAM.test(api)) ? quotedFormatters(code) : [],
    readsEnvFiles: /dotenv|loadEnvFile/.test(code),
    strings: memoizeLast(() =>
      unique([
        ...unique(handedOn.map(constants.texts)).flat(),
        ...names.members.flatMap(({ key }) => (key.startsWith('.') ? key : [])),
      ]).filter((text) => !text.includes(GAP) || /[/.].*\0|^[a-z][\w-]* /.test(text)),
    ),
  };
}

function argumentsOf(
  site: Site,
  constants: Constants,
  language: Language,
  all: readonly Expression[],
): Pick<Load, 'args' | 'text' | 'words' | 'option'> {
  const isKeywords = (arg: Expression): boolean => arg.kind === 'record' && arg.role === 'keywords';
  const args = all.filter((arg) => !isKeywords(arg));
  const texts = (value: Expression): string[] => constants.texts(value).flatMap(site.filled);
  const isNothing = (shape: Expression): boolean => shape.kind === 'name' && NO_VALUE.test(shape.name);
  const isWords = (arg: Expression): boolean =>
    constants.shapes(arg).some((shape) => shape.kind !== 'record' && shape.kind !== 'function' && !isNothing(shape));
  // A second argument that is not known is taken for the list of words, unless the function has none.
  const mayBeOptions = (shape: Expression): boolean =>
    !/^(list|function|text|join)$/.test(shape.kind) && !isNothing(shape);
  const options = (language === 'python' ? all.slice(1).filter(isKeywords) : all.slice(1)).flatMap(constants.shapes);
  const mayLack = (shape: Expression, name: string): boolean => {
    const value = shape.kind === 'record' ? shape.entries.findLast(([key]) => key === name)?.[1] : shape;
    return !value || constants.shapes(value).some(isNothing);
  };
  return {
    args,
    text: (index) => texts(args[index] ?? UNKNOWN),
    words: (index) => {
      const lists = args.slice(index, index + (language === 'python' ? 1 : 2)).filter(isWords);
      const lines =
        lists.length > 0
          ? choices(
              lists.map((list) => constants.words(list)),
              [GAP],
            )
          : [[[GAP]]];
      return lines.flatMap((line) => choices(line.flat().map(site.filled), GAP));
    },
    // Options that cannot be seen in full may name any directory.
    option: (name) => [
      ...options
        .filter(mayBeOptions)
        .flatMap((shape) => (shape.kind === 'record' ? shape.entries : [[undefined, shape] as const]))
        .flatMap(([key, value]) => (key === name ? texts(value) : key === undefined && name === 'cwd' ? GAP : [])),
      ...(name === 'cwd' && options.some((shape) => mayLack(shape, name)) ? ['.'] : []),
    ],
  };
}

/** A folder's launches mostly run the same files. */
const summaries = memoizeWeakly((_tree: ProgramTree) => new Map<string, Summary>());

export function bindProgram(outer: Site, text: string, run: Run & { language: Language }): void {
  const { folder, binding, place } = outer;
  const { language, isShared = false, args = [] } = run;
  const source = text === place.loader?.text ? place.loader : undefined;
  if (source) binding.budget.buildTree(source);
  const tree = parseProgram(folder, language, source ? text : withStandIns(text), source);
  // Both runtimes look for a script's neighbours beside the file that a link leads to.
  const file =
    place.loader && (source || isShared) ? (folder.realPath(place.loader.path) ?? place.loader.path) : undefined;
  const key = `${isShared} ${file}`;
  const summary = summaries(tree).get(key) ?? summaryOf(tree, text, file, isShared && language === 'python');
  summaries(tree).set(key, summary);
  const { constants, calls, variables } = summary;
  // A gap outside a string is code that is put together as it runs.
  if (!source && /\0|\$[{\w]/.test(text.replace(/'[^'\n]*'|"[^"\n]*"|`[^`]*`/g, '')))
    outer.follow('code', GAP, { language });
  if (source && !isShared && language === 'python')
    outer.follow('variable', 'PYTHONPATH', folder.paths.dirname(file ?? ''));

  for (const site of outer.everywhere()) {
    const directory = file === undefined ? site.place.cwd : folder.paths.dirname(file);
    binding.budget.spend(calls.length + variables.length, 'tokens');
    if (summary.loadsAnything) site.follow('widely', GAP);
    for (const { api, args: given } of calls)
      formOf(api)?.({ site, api, language, directory, ...argumentsOf(site, constants, language, given) });
    for (const name of place.isSupposed ? [] : summary.formatters) site.with({ config: 'loads' }).follow('tool', name);
    for (const { key: name, value } of variables)
      for (const each of constants.texts(value).flatMap(site.filled)) site.follow('variable', name, each);
    for (const name of summary.readsEnvFiles ? ['.env', ...summary.strings().filter(isEnvFile)] : [])
      site.follow('envFile', site.path(name));
    const mention = (): void => {
      for (const texts of [summary.strings(), args.slice(1)])
        site.follow('mentions', unique(texts.flatMap(site.filled)), directory);
    };
    if (place.config) mention();
    if (place.isSupposed || binding.bindsNamedOnly) continue;
    binding.notes.each(LIBRARIES, mention);
    site.handsOn(() => summary.strings().flatMap(site.filled), 'strings');
  }
}
