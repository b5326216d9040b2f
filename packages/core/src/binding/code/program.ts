// What a JavaScript or Python program loads. A loader that is used in any but an understood way binds the project.

import { memoize, memoizeWeakly, unique } from '../../model/helpers.ts';
import { type Language } from '../../model/launch.ts';
import { parseProgram } from '../../syntax/program.ts';
import { type Expression, type ExpressionOf, type ProgramTree } from '../../syntax/program-tree.ts';
import type { Run, Site } from '../site/site.ts';
import { LIBRARIES } from '../site/variables.ts';
import { choices, GAP, joined, withStandIns } from '../site/words.ts';
import { Constants, IMPORTS, type Placed } from './constants.ts';

/** Takes a step for one launch. `fill` gives a text with that launch's variables put in. */
type Load = (site: Site, fill: (texts: readonly string[]) => string[], directory: string) => void;

interface LoadingCall {
  readonly api: string;
  readonly language: Language;
  readonly constants: Constants;
  /** Without Python's keyword arguments. */
  readonly args: readonly Placed[];
  readonly text: (index: number) => string[];
  /** A member of the options, which is a gap too if they cannot be seen in full. */
  readonly option: (name: string) => string[];
}

const anything: Load = (site) => site.follow('widely', GAP);
const each =
  (texts: readonly string[], step: (site: Site, text: string, directory: string) => void): Load =>
  (site, fill, directory) => {
    for (const text of fill(texts)) step(site, text, directory);
  };

/** A child's directory is the program's own unless its options say otherwise. Its input can be anything. */
function child(
  { option }: LoadingCall,
  lines: readonly (readonly string[])[],
  isLine = option('shell').includes('1'),
): Load {
  const directories = option('cwd');
  return (parent, fill) => {
    for (const site of directories.length > 0 ? fill(directories).map((cwd) => parent.at(cwd)) : [parent])
      for (const words of lines.flatMap((line) =>
        choices(
          line.map((word) => fill([word])),
          GAP,
        ),
      ))
        if (isLine) site.follow('code', words.join(' '), { language: 'shell', stdin: GAP });
        else site.follow('command', words, GAP);
  };
}

/** The first argument, and the list that follows it in JavaScript. */
function wordsOf({ args, language, constants }: LoadingCall, from = 0): string[][] {
  const isWords = (arg: Placed): boolean =>
    constants.shapes(arg).some(({ node }) => node.kind !== 'record' && node.kind !== 'function');
  const lists = args
    .slice(from, language === 'python' ? from + 1 : from + 2)
    .filter(isWords)
    .map((arg) => constants.words(arg));
  return lists.length > 0 ? choices(lists, [GAP]).map((words) => words.flat()) : [[GAP]];
}

const evaluate = ({ language }: LoadingCall, texts: readonly string[], isShared = true): Load =>
  each(texts, (site, text) => site.follow('code', text, { language, isShared }));
const importing = ({ language }: LoadingCall, names: readonly string[]): Load =>
  each(names, (site, name, directory) => site.follow('import', language, name, directory));

const UNDERSTOOD: readonly [RegExp, (call: LoadingCall) => Load | undefined][] = [
  [
    IMPORTS,
    (call) => {
      const { api, language, args, text } = call;
      if (language === 'javascript' || args.length < 2) return importing(call, text(0));
      // `import_module` can count its dots from another package, and `__import__` can take a list of submodules.
      if (api.endsWith('import_module'))
        return text(0).some((name) => name.startsWith('.')) ? anything : importing(call, text(0));
      return importing(call, joined([text(0), api === 'import' ? text(1) : ['*']], ' '));
    },
  ],
  [/^(require|import\.meta)\.resolve$/, (call) => (call.args.length > 1 ? anything : importing(call, call.text(0)))],
  // Their other arguments say where a name starts.
  [
    /^module\.(Module\.)?(_load|register)$/,
    (call) =>
      importing(
        call,
        call.text(0).map((name) => (name.startsWith('.') ? `${GAP}/${name}` : name)),
      ),
  ],
  [
    /^module\.createRequire$/,
    ({ text }) =>
      each(
        text(0),
        (site, file, directory) =>
          site.folder.paths.dirname(site.path(file)) === directory || site.follow('widely', GAP),
      ),
  ],
  [
    /^(importlib\.util\.find_spec|runpy\.run_module|pkgutil\.resolve_name|pydoc\.locate)$/,
    (call) => importing(call, joined([call.text(0).map((name) => name.replace(/:.*/s, '')), ['__main__']], ' ')),
  ],
  [
    /^(runpy\.run_path|importlib\.util\.spec_from_file_location|importlib\.machinery\.\w+FileLoader)$/,
    ({ api, text }) =>
      each(text(Number(!api.startsWith('runpy'))), (site, file) =>
        site.follow('script', file, { language: 'python', isShared: true }),
      ),
  ],
  [
    /^(eval|exec|execfile|vm\.(runIn\w+|Script|compileFunction))$/,
    (call) =>
      call.language === 'javascript' && call.api === 'exec'
        ? child(
            call,
            call.text(0).map((line) => [line]),
            true,
          )
        : evaluate(call, call.text(0)),
  ],
  [/^Function$/, (call) => evaluate(call, call.args.length > 0 ? call.text(call.args.length - 1) : [])],
  [
    /^((worker_threads\.)?Worker|child_process\.fork|execa\.execaNode)$/,
    (call) => {
      if (call.option('eval').includes('1')) return evaluate(call, call.text(0), false);
      return call.option('execArgv').length + call.option('execPath').length > 0
        ? anything
        : child(
            call,
            wordsOf(call).map((words) => ['node', ...words]),
          );
    },
  ],
  [
    /^(child_process\.exec(Sync)?|shelljs\.exec|execa\.execaCommand\w*|(zx|execa|[Bb]un)\.\$|os\.(system|popen)|subprocess\.get(status)?output|asyncio\.create_subprocess_shell)$/,
    (call) =>
      child(
        call,
        call.text(0).map((line) => [line]),
        true,
      ),
  ],
  // Only as a template's tag is it a shell.
  [
    /^\$$/,
    (call) =>
      call.args[0]?.node.kind === 'join'
        ? child(
            call,
            call.text(0).map((line) => [line]),
            true,
          )
        : undefined,
  ],
  [
    /^(child_process\.(spawn|execFile)(Sync)?|cross-spawn(\.sync|\.spawn)?|execa(\.execa(Sync)?|\.sync)?|Bun\.spawn(Sync)?|subprocess\.(run|call|check_call|check_output|Popen)|anyio\.(run|open)_process)$/,
    (call) => child(call, wordsOf(call)),
  ],
  [
    /^asyncio\.create_subprocess_exec$/,
    (call) =>
      child(
        call,
        choices(
          call.args.map((_, index) => call.text(index)),
          GAP,
        ),
      ),
  ],
  // The list starts with the name that the program is to see.
  [
    /^os\.execvp?e?$/,
    (call) =>
      child(
        call,
        call
          .text(0)
          .flatMap((program) =>
            wordsOf(call, 1).map((words) => [program, ...(words.length > 1 ? words.slice(1) : [GAP])]),
          ),
      ),
  ],
  [
    /^(process|os|contextlib)\.chdir$|^(zx\.|shelljs\.)?cd$/,
    ({ text }) => each(text(0), (site, directory) => site.mayMoveTo(directory)),
  ],
  [
    /^sys\.path\.(insert|append|extend)$/,
    (call) =>
      each(wordsOf(call, call.args.length - 1).flat(), (site, directory) =>
        site.follow('variable', 'PYTHONPATH', directory),
      ),
  ],
  // The `.pth` files of a site directory are code.
  [
    /^site\.addsitedir$/,
    ({ text }) =>
      each(text(0), (site, directory) => {
        site.follow('variable', 'PYTHONPATH', directory);
        site.follow('widely', `${site.path(directory)}/${GAP}`);
      }),
  ],
  [
    /^(os\.(environ\.setdefault|putenv))$/,
    ({ text }) => each(text(1), (site, value) => text(0).forEach((name) => site.follow('variable', name, value))),
  ],
];

/** Whatever is in these can load code, apart from what is harmless below. */
const LOADERS =
  /^(child_process|worker_threads|vm|module|require|cluster|repl|inspector|wasi|execa|zx|shelljs|Bun|Deno|subprocess|importlib|runpy|builtins|__builtins__|__path__|pty|code|imp|zipimport)(\.|$)|^(test\.run|import\.meta\.glob|process\.(dlopen|binding|execve|mainModule)|os\.(exec|spawn|posix_spawn|startfile)|sys\.(meta_path|path_hooks)|pkgutil\.(iter_modules|walk_packages)|yaml\.(unsafe_)?load$)|\._compile$/;
const HARMLESS =
  /^(module\.(exports|id|filename|hot|builtinModules|isBuiltin|enableCompileCache)|require\.(cache|main(\.\w+)?$)|worker_threads\.(parentPort|isMainThread|workerData|threadId|Message\w+)|Bun\.(env|argv|file|write|stdin|stdout|sleep|serve|main)|Deno\.(env|args|read\w+|write\w+|stdin|stdout|exit|cwd|stat)|subprocess\.([A-Z]+|\w+Error|TimeoutExpired|CompletedProcess|list2cmdline)|importlib\.(resources|reload|invalidate_caches|util\.module_from_spec|metadata\.version))(\.|$)/;

/** Python's modules are members of whichever module imported them. */
const plain = (api: string): string => api.replace(/^[\w.]+\.(?=(subprocess|importlib|runpy)(\.|$))/, '');
const formOf = memoize((api: string) => UNDERSTOOD.find(([names]) => names.test(api))?.[1]);
const canLoad = memoize(
  (api: string): boolean =>
    api !== '$' &&
    !/chdir$|^cd$/.test(api) &&
    (formOf(api) !== undefined || (LOADERS.test(api) && !HARMLESS.test(api))),
);

function callOf(
  constants: Constants,
  { node, scope }: Placed<ExpressionOf<'call'>>,
  api: string,
  language: Language,
): LoadingCall {
  const all = node.args.map((arg) => ({ node: arg, scope }));
  const args = all.filter((arg) => arg.node.kind !== 'record' || arg.node.role !== 'keywords');
  const options = all
    .slice(1)
    .filter((arg) => language === 'javascript' || !args.includes(arg))
    .flatMap(constants.shapes);
  // A second argument that is not known is taken for the list of words, unless the function has none.
  const mayBeOptions = (shape: Placed): boolean =>
    !/^(list|function|text|join)$/.test(shape.node.kind) && !/^(undefined|null)$/.test(constants.apis(shape).join());
  return {
    api,
    language,
    constants,
    args,
    text: (index) => (args[index] ? constants.texts(args[index]) : [GAP]),
    option: (name) =>
      options
        .filter(mayBeOptions)
        .flatMap((shape) =>
          shape.node.kind === 'record'
            ? shape.node.entries.flatMap(([key, value]) =>
                key === name
                  ? constants.texts({ ...shape, node: value })
                  : key === undefined && name === 'cwd'
                    ? GAP
                    : [],
              )
            : name === 'cwd'
              ? GAP
              : [],
        ),
  };
}

const WRITES =
  /(^|\.)((write|append)File\w*|createWriteStream|copy\w*|cp\w*|rename\w*|move|replace|(sym)?link\w*|open\w*)$/;

function loadsOf(
  tree: ProgramTree,
  language: Language,
  file: string | undefined,
  isShared: boolean,
): { loads: Load[]; strings: () => string[] } {
  const constants = new Constants(tree, file, isShared && language === 'python');
  const apisOf = (value: Placed): string[] => constants.apis(value).map(plain);
  const handedOn = [...constants.handedOn];
  const loads: (Load | undefined)[] = tree.isPartial ? [anything] : [];
  for (const call of constants.calls) {
    const {
      node: { callee, args },
      scope,
    } = call;
    const text = (node: Expression | undefined): string[] => (node ? constants.texts({ node, scope }) : []);
    const isPath = apisOf({ node: callee, scope }).some((api) => /^(\/|(os\.)?path\.\w+|pathlib\.Path)$/.test(api));
    if (!isPath && !constants.isSeeThrough(call)) for (const node of args) handedOn.push({ node, scope });
    for (const api of apisOf({ node: callee, scope })) {
      const form = formOf(api);
      if (form) loads.push(form(callOf(constants, call, api, language)));
      else if (canLoad(api)) loads.push(anything);
      else if (
        /^(fs|os|shutil|open)\b/.test(api) &&
        WRITES.test(api) &&
        (!/open\w*$/.test(api) || text(args[1]).some((mode) => /^[wax]/.test(mode)))
      )
        loads.push(each(text(args[Number(!/(write|append|open)\w*$/i.test(api))]), (site, path) => site.writes(path)));
    }
    if (callee.kind === 'member' && /^write_(text|bytes)$/.test(text(callee.key).join()))
      loads.push(each(text(callee.object), (site, path) => site.writes(path)));
  }
  for (const { key, value, target } of constants.members)
    if (
      target &&
      apisOf(target).some((api) => /^(sys\.(meta_)?path|module\.paths|__path__|require\.extensions)/.test(api))
    )
      loads.push(anything);
    // An environment is passed around too freely to tell which child gets it.
    else if (/^[A-Z][A-Z\d_]*$/.test(key))
      loads.push(each(constants.texts(value), (site, text) => site.follow('variable', key, text)));
  if (handedOn.some((value) => apisOf(value).some((api) => canLoad(api) && !/^(module|Bun|Deno|code|test)$/.test(api))))
    loads.push(anything);
  const strings = (): string[] =>
    unique([
      ...handedOn.flatMap(constants.texts),
      ...constants.members.flatMap(({ key }) => (key.startsWith('.') ? key : [])),
    ]).filter((text) => !text.includes(GAP) || /[/.].*\0/.test(text));
  return { loads: loads.filter((load) => load !== undefined), strings };
}

/** A folder's launches mostly run the same files. */
const known = memoizeWeakly((_tree: ProgramTree) => new Map<boolean, ReturnType<typeof loadsOf>>());

export function bindProgram(
  outer: Site,
  text: string,
  { language, isShared = false, args = [] }: Run & { language: Language },
): void {
  const { folder, binding, place } = outer;
  const source = text === place.loader?.text ? place.loader : undefined;
  if (source) binding.budget.buildTree(source);
  const tree = parseProgram(language, source ? text : withStandIns(text), source);
  // Both runtimes look for a script's neighbours beside the file that a link leads to.
  const file =
    place.loader && (source || isShared) ? (folder.realPath(place.loader.path) ?? place.loader.path) : undefined;
  const found = known(tree).get(isShared) ?? loadsOf(tree, language, file, isShared);
  known(tree).set(isShared, found);
  // A gap outside a string is code that is put together as it runs.
  if (!source && /\0|\$[{\w]/.test(text.replace(/'[^'\n]*'|"[^"\n]*"|`[^`]*`/g, '')))
    outer.follow('code', GAP, { language });
  if (source && !isShared && language === 'python')
    outer.follow('variable', 'PYTHONPATH', folder.paths.dirname(file ?? ''));

  for (const site of outer.everywhere()) {
    const directory = file === undefined ? site.place.cwd : folder.paths.dirname(file);
    const fill = (texts: readonly string[]): string[] =>
      texts.flatMap((each) =>
        joined(
          each
            .split(/\0(\??|\w+)\0/)
            .map((piece, index) =>
              index % 2 === 0 ? [piece] : /\w/.test(piece) ? site.variable(piece) : [`\0${piece}\0`],
            ),
        ),
      );
    binding.budget.spend(found.loads.length, 'tokens');
    for (const load of found.loads) load(site, fill, directory);
    const mayNameCode =
      place.config ?? (!place.isSupposed && !binding.bindsNamedOnly && binding.variables.get(LIBRARIES).size > 0);
    for (const string of mayNameCode ? fill([...found.strings(), ...args.slice(1)]) : [])
      site.follow('mention', string, directory);
  }
}
