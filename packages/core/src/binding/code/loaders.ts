// The functions by which a JavaScript or Python program loads code. A call that is not understood binds the project.

import { ownSource } from '../../lookup/project.ts';
import type { Folder } from '../../model/folder.ts';
import type { Language } from '../../model/launch.ts';
import { memoize, memoizeWeakly } from '../../model/memoize.ts';
import type { Expression } from '../../syntax/program-tree.ts';
import { filesOfFolder } from '../site/project-files.ts';
import type { Site } from '../site/site.ts';
import { choices, GAP, joined } from '../site/words.ts';
import { IMPORTS } from './constants.ts';

/** One call as one launch makes it, with that launch's variables put in. */
export interface Load {
  readonly site: Site;
  readonly api: string;
  readonly language: Language;
  /** Where the program's relative imports start. */
  readonly directory: string;
  /** Without Python's keyword arguments. */
  readonly args: readonly Expression[];
  readonly text: (index: number) => string[];
  /** The argument as a command line, with the list that follows it in JavaScript. */
  readonly words: (index: number) => string[][];
  /** A member of the options. */
  readonly option: (name: string) => string[];
}

type Form = (load: Load) => void;

const anything: Form = ({ site }) => site.follow('widely', GAP);

/** A step for each text that an argument can be. */
const each =
  (index: number, step: (site: Site, text: string, load: Load) => void): Form =>
  (load) => {
    for (const text of load.text(index)) step(load.site, text, load);
  };

function importing({ site, language, directory }: Load, names: readonly string[]): void {
  for (const name of names) site.follow('import', language, name, directory);
}

function evaluate({ site, language }: Load, texts: readonly string[], isShared = true): void {
  for (const text of texts) site.follow('code', text, { language, isShared });
}

/** A child's directory is the program's own unless its options say otherwise. Its input can be anything. */
function child({ site: parent, option }: Load, lines: string[][], isLine = option('shell').join() === '1'): void {
  const directories = option('cwd');
  // The option can also be a shell's path, or be computed.
  const shells = option('shell');
  const hasShell = isLine || shells.some((value) => value !== '0');
  for (const program of [...shells, ...option('executable')].filter((value) => value.includes('/')))
    parent.follow('script', program);
  const hasSpace = (program = ''): boolean => /\s/.test(program.replace(parent.folder.boundary, ''));
  for (const site of directories.length > 0 ? directories.map((cwd) => parent.at(cwd)) : [parent])
    for (const words of lines) {
      if (hasShell || hasSpace(words[0])) site.follow('code', words.join(' '), { language: 'shell', stdin: GAP });
      if (!isLine) site.follow('command', words, GAP);
    }
}

/** The last argument of `Function` is the body. */
const makeFunction: Form = (load) => evaluate(load, load.args.length > 0 ? load.text(load.args.length - 1) : []);
const shellLine = each(0, (_, line, load) => child(load, [[line]], true));
const pythonFile = (site: Site, file: string): void =>
  site.follow('script', file, { language: 'python', isShared: true });

function importByName(load: Load): void {
  const { api, language, args, text, option } = load;
  if (language === 'python' && option('package').length + option('fromlist').length > 0) return anything(load);
  if (language === 'javascript' || args.length < 2) return importing(load, text(0));
  // `import_module` can count its dots from another package, and `__import__` can take a list of submodules.
  if (!api.endsWith('import_module'))
    return importing(load, joined([text(0), api === 'import' ? text(1) : ['*']], ' '));
  return text(0).some((name) => name.startsWith('.')) ? anything(load) : importing(load, text(0));
}

function worker(load: Load): void {
  const { option, text, words } = load;
  if (option('eval').includes('1')) return evaluate(load, text(0), false);
  if (option('execArgv').length + option('execPath').length > 0) return anything(load);
  for (const line of words(0)) child(load, [['node', ...line]]);
}

/** The list starts with the name that the program is to see. */
const replaceProcess = each(0, (_, program, load) => {
  for (const words of load.words(1)) child(load, [[program, ...(words.length > 1 ? words.slice(1) : [GAP])]]);
});

/** The `.pth` files of a site directory are code. */
const addSiteDirectory = each(0, (site, directory) => {
  site.follow('variable', 'PYTHONPATH', directory);
  site.follow('widely', `${site.path(directory)}/${GAP}`);
});

/** Any project of the folder that offers an entry point may be installed from its source. */
const loadEntryPoints: Form = (load) => {
  const { site } = load;
  const { folder } = site;
  anything(load);
  if (site.binding.bindsNamedOnly) return;
  for (const file of pluginManifests(folder))
    if (site.bind(file)) site.at(folder.paths.dirname(file)).with({ loader: undefined }).follow('widely', GAP);
};

const pluginManifests = memoizeWeakly((folder: Folder) =>
  filesOfFolder(folder).filter(
    (file) =>
      /^(pyproject\.toml|setup\.(py|cfg))$/.test(folder.paths.basename(file)) &&
      /entry[-_]points|poetry\.plugins/.test(ownSource(folder, file)?.text ?? ''),
  ),
);

const UNDERSTOOD: readonly [RegExp, Form][] = [
  [IMPORTS, importByName],
  [/^(require|import\.meta)\.resolve$/, (load) => (load.args.length > 1 ? anything(load) : importByName(load))],
  // Their other arguments say where a name starts.
  [
    /^module\.(Module\.)?(_load|register)$/,
    each(0, (_, name, load) => importing(load, [name.replace(/^\./, `${GAP}/.`)])),
  ],
  [
    /^module\.createRequire$/,
    each(0, (site, file, load) => site.folder.paths.dirname(site.path(file)) === load.directory || anything(load)),
  ],
  [
    /^(importlib\.util\.find_spec|runpy\.run_module|pkgutil\.resolve_name|pydoc\.locate)$/,
    each(0, (_, name, load) => importing(load, [`${name.replace(/:.*/s, '')} __main__`])),
  ],
  [/^(importlib[._]metadata|pkg_resources)\.\w*entry_points?$/, loadEntryPoints],
  [/^runpy\.run_path$/, each(0, pythonFile)],
  [/^importlib\.(util\.spec_from_file_location|machinery\.\w+FileLoader)$/, each(1, pythonFile)],
  [/^exec$/, (load) => (load.language === 'javascript' ? shellLine(load) : evaluate(load, load.text(0)))],
  [/^(eval|execfile|vm\.(runIn\w+|Script|compileFunction))$/, (load) => evaluate(load, load.text(0))],
  [/^Function$/, makeFunction],
  [/^WebAssembly\.(Module|compile|instantiate)/, ({ site }) => site.follow('widely', `${GAP}.wasm`)],
  [/^((worker_threads\.)?Worker|child_process\.fork|execa\.execaNode)$/, worker],
  [
    /^(child_process\.exec(Sync)?|shelljs\.exec|execa\.execaCommand\w*|(zx|execa|[Bb]un)\.\$|os\.(system|popen)|subprocess\.get(status)?output|asyncio\.create_subprocess_shell)$/,
    shellLine,
  ],
  [
    /^(child_process\.(spawn|execFile)(Sync)?|cross-spawn(\.sync|\.spawn)?|execa(\.execa(Sync)?|\.sync)?|tinyexec\.(x|exec)|Bun\.spawn(Sync)?|subprocess\.(run|call|check_call|check_output|Popen)|anyio\.(run|open)_process)$/,
    // As a template's tag, execa is given a whole line.
    (load) =>
      load.api.startsWith('execa') && load.text(0).some((text) => text.includes(' '))
        ? shellLine(load)
        : child(load, load.words(0)),
  ],
  [/^asyncio\.create_subprocess_exec$/, (load) => child(load, choices([...load.args.keys()].map(load.text), GAP))],
  [/^os\.execvp?e?$/, replaceProcess],
  [
    /^sys\.path\.(insert|append|extend)$/,
    ({ site, args, words }) => {
      for (const directory of words(args.length - 1).flat()) site.follow('variable', 'PYTHONPATH', directory);
    },
  ],
  [/^site\.addsitedir$/, addSiteDirectory],
  [
    /^os\.(environ\.setdefault|putenv)$/,
    each(1, (site, value, { text }) => text(0).forEach((name) => site.follow('variable', name, value))),
  ],
];

/** `open` writes only in some modes, and a copy or a link writes its second argument. */
function write({ site, api, args, text }: Load): void {
  if (/open\w*$/.test(api) && !(args[1] && text(1).some((mode) => /^[wax]/.test(mode)))) return;
  const index = Number(!/(write|append|open)\w*$/i.test(api));
  for (const path of args[index] ? text(index) : []) site.writes(path);
}

const setsPlace = (options: Expression | undefined): boolean =>
  options?.kind === 'record' && options.entries.some(([key = 'cwd']) => /^(cwd|shell|prefix)$/.test(key));

/** These matter where they are called, and may be handed to other code. */
const WATCHED: readonly [RegExp, Form][] = [
  [/^constructor$/, makeFunction],
  // As a template's tag it is a shell, and with options it makes another.
  [/^\$$/, (load) => (load.args[0]?.kind === 'join' ? shellLine(load) : setsPlace(load.args[0]) && anything(load))],
  [/^(process|os|contextlib)\.chdir$|^(zx\.|shelljs\.)?cd$/, each(0, (site, directory) => site.mayMoveTo(directory))],
  [
    /^(?=(fs|os|shutil|open)\b)(.*\.)?((write|append)File\w*|createWriteStream|copy\w*|cp\w*|rename\w*|move|replace|(sym)?link\w*|open\w*)$/,
    write,
  ],
];

/** Whatever is in these can load code, apart from what is harmless below. */
const LOADERS =
  /^(child_process|worker_threads|vm|module|require|cluster|repl|inspector|wasi|execa|zx|shelljs|Bun|Deno|subprocess|importlib|runpy|builtins|__builtins__|__path__|pty|code|imp|zipimport)(\.|$)|^(test\.run|import\.meta\.glob|process\.(execArgv\.(push|unshift|splice)|dlopen|binding|execve|mainModule)|os\.(exec|spawn|posix_spawn|startfile)|sys\.(meta_path|path_hooks)|pkgutil\.(iter_modules|walk_packages)|yaml\.(unsafe_)?load$)|\.(_compile|set_forkserver_preload)$/;
const HARMLESS =
  /^(module\.(exports|id|filename|hot|builtinModules|isBuiltin|enableCompileCache)|require\.(cache|main(\.\w+)?$)|worker_threads\.(parentPort|isMainThread|workerData|threadId|Message\w+)|Bun\.(env|argv|file|write|stdin|stdout|sleep|serve|main)|Deno\.(env|args|read\w+|write\w+|stdin|stdout|exit|cwd|stat)|subprocess\.([A-Z]+|\w+Error|TimeoutExpired|CompletedProcess|list2cmdline)|importlib\.(resources|reload|invalidate_caches|util\.module_from_spec|metadata\.version))(\.|$)/;

export const canLoad = memoize(
  (api: string): boolean => UNDERSTOOD.some(([names]) => names.test(api)) || (LOADERS.test(api) && !HARMLESS.test(api)),
);

/** What a call binds. Undefined for a function that has no part in loading. */
export const formOf = memoize(
  (api: string): Form | undefined =>
    [...UNDERSTOOD, ...WATCHED].find(([names]) => names.test(api))?.[1] ?? (canLoad(api) ? anything : undefined),
);
