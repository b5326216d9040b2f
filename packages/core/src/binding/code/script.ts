// What it binds to run a file, or a piece of code.

import {
  disguiseOf,
  hasShebang,
  interpreterCommands,
  isCompiled,
  isYarnRelease,
  languageOf,
} from '../../lookup/file-kinds.ts';
import { ownSource } from '../../lookup/project.ts';
import { type Language } from '../../model/launch.ts';
import { packageIn } from '../../packages/names.ts';
import { windowsCommands } from '../../syntax/windows-line.ts';
import { startsCode } from '../commands/command.ts';
import { isCompiledSource } from '../site/code-files.ts';
import { bindPythonStart, bindStandIns } from '../site/search-paths.ts';
import { OUTSIDE, type Run, type Site } from '../site/site.ts';
import { COMPUTED_COMMAND } from '../site/variables.ts';
import { choices, GAP, isComputed, reference, USERS } from '../site/words.ts';
import { bindProgram } from './program.ts';
import { bindShell } from './shell.ts';

const INSTALLED_PATH =
  /^(?<top>(?:[^/]+\/)*?)(?:node_modules\/(?<bin>\.bin\/)?(?<name>(?:@[^/]+\/)?[^/]+)|\.?venv\/(?:bin|Scripts)\/(?<script>[^/.]+))/;

/** A path into a place where packages are installed, whether or not they are yet. */
function dependOnInstalled(site: Site, path: string, { args, isShared }: Run): void {
  const { folder, binding } = site;
  if (!/node_modules|venv/.test(path)) return;
  const isOwn = !isComputed(path) && folder.owns(path);
  const spelling = isOwn ? folder.relative(path) : path.replaceAll('\\', '/').replace(/^.*(?=node_modules\/)/s, '');
  const { top = '', bin, name: spelled, script } = INSTALLED_PATH.exec(spelling)?.groups ?? {};
  const name = bin ? spelled?.replace(/\.(cmd|ps1|exe)$/, '') : spelled;
  const here = isOwn ? site.at(folder.paths.resolve(folder.root, top)) : site;
  // The version of a package that is installed elsewhere differs from machine to machine.
  if (name && !isOwn) binding.locked.push(...[packageIn('npm', name) ?? []].flat());
  if (name && (isOwn || isComputed(path))) here.follow('dependency', 'npm', bin ? 'command' : 'package', name);
  // A package's program that is started by its path does what it does when it is started by name.
  if (name && isOwn && args && !isShared && startsCode(name)) site.follow('command', [name, ...args.slice(1)]);
  if (script && isOwn)
    here.follow('dependency', 'python', script.startsWith('python') ? 'usual command' : 'command', script);
}

/** Its bytes count, and reading them as a script would tell nothing. */
function isOpaque({ folder }: Site, path: string, run: Run): boolean {
  const head = folder.head(path, 256) ?? new Uint8Array();
  if (isCompiled(head) || isYarnRelease(path, folder.stat(path)?.size)) return true;
  // A bundler lets a program import a picture or a style sheet. Node runs any such file as JavaScript.
  const isMedia = disguiseOf(path) !== undefined && (head.includes(0) || head[0] === 0x3c);
  return (
    run.isShared === true && run.language !== 'shell' && (isMedia || /\.(json|node|css|so|pyd|pyc|wasm)$/.test(path))
  );
}

export function bindScript(site: Site, word: string, run: Run = {}): void {
  const { folder, binding } = site;
  if (word === '') return;
  const path = site.path(word);
  site.runsIfWritten(path);
  dependOnInstalled(site, path, run);
  if (isComputed(path)) return site.follow('widely', path, { language: run.language });
  if (!folder.owns(path)) return void (/^\/(usr|bin|opt|dev)\//.test(path) || binding.notCovered.add(OUTSIDE));
  if (folder.isDirectory(path)) return site.follow('widely', `${path}/${GAP}`, { language: run.language });
  binding.sought.add(path);
  if (!site.bind(path) || isOpaque(site, path, run)) return;
  // A file that is only named runs as what it looks like. A header or a query is no script, but may take in others.
  const isOnlyNamed = !run.language && (!run.args || site.place.isGuess);
  if (isOnlyNamed && isCompiledSource(path) && !hasShebang(folder.head(path, 2)))
    return site.with({ config: 'loads' }).follow('config', path);
  const source = ownSource(folder, path);
  if (!source) {
    if (!folder.reallyOwns(path)) return void binding.notCovered.add(OUTSIDE);
    binding.notCovered.add('what the script loads');
    return site.follow('widely', GAP);
  }
  const language = run.language ?? languageOf(path, source.text);
  const loader = language === 'powershell' ? (folder.read(path) ?? source) : source;
  const inside = site.with({ loader, isGuess: false, fetched: undefined, supplied: undefined });
  const args = run.isShared ? run.args : [path, ...(run.args?.slice(1) ?? [])];
  for (const words of run.language ? [] : interpreterCommands(source.text)) inside.follow('command', [...words, path]);
  if (language === 'python' && !run.language) bindPythonStart(inside);
  if (language === 'python' && !run.isShared) bindStandIns(inside, folder.paths.dirname(folder.realPath(path) ?? path));
  if (args && args.length > 1) site.handsOn(() => args.slice(1), 'arguments');
  bindCode(inside, loader.text, { ...run, language, args });
}

/** How a one-line program, or PowerShell beyond its plain commands, gets at other code. */
const LOADS = {
  other: /\b(require\w*|include\w*|load\w*|do(file)?|run|use|source|eval|system|exec|open|popen|spawn|qx)\b|`|%x/,
  powershell:
    /\b(import-module|ipmo|using module|invoke-(expression|command|item)|iex|add-type|start-(process|job)|scriptblock|process\]|comobject)\b|(^|[\s;{(])[.&]\s*[$("']/i,
};

const EVALUATES =
  /\b(eval|iex|invoke-expression)\b|\b(ENV|getenv)\b[^]*\b(system|exec)\b|\b(system|exec)\b.*\b(ENV|getenv)\b/;

export function bindCode(site: Site, text: string, run: Run & { language: Language }): void {
  const { binding, place } = site;
  const { language } = run;
  const source = text === place.loader?.text ? place.loader : undefined;
  const isProgram = language === 'javascript' || language === 'python';
  // A program's file is read once for all launches, and paid for then.
  if (!source || !isProgram) binding.budget.parse(text, source);
  if (!source && !place.isGuess) binding.evaluated.add(text);
  if (!source && language !== 'shell') binding.inlinePrograms.add(text);
  if (text === USERS) return;
  if (text === GAP && language === 'shell') binding.notes.note(COMPUTED_COMMAND);
  if (text === GAP) return site.follow('widely', GAP, { evaluates: true, language });
  if (language === 'shell') return bindShell(site, text, run);
  if (isProgram) return bindProgram(site, text, run);
  if (EVALUATES.test(text)) binding.evaluated.add(GAP);
  const loadsOther = language === 'other' && (source || LOADS.other.test(text.replace(/"[^"$@#`\\]*"/g, '""')));
  if (loadsOther || (language === 'powershell' && LOADS.powershell.test(text)))
    site.follow('widely', GAP, { language: 'other' });
  if (language !== 'other') bindWindowsCommands(site, text, language);
}

/** The environment's variables are looked up. A script's own, and its arguments, are gaps. */
const withReferences = (word: string): string =>
  word.replace(/%(\w+)%|\$env:(\w+)|%[%~]*\w|\$\w+/gi, (_, cmd?: string, powershell?: string) => {
    const name = cmd ?? powershell;
    return name ? reference(name) : GAP;
  });

function bindWindowsCommands(outer: Site, text: string, language: Language): void {
  const { folder, place } = outer;
  const directory = place.loader ? folder.paths.dirname(place.loader.path) : place.cwd;
  let stdin: string | undefined;
  for (const { words, isExpression, isPiped } of windowsCommands(text, language, directory)) {
    for (const site of isExpression ? [] : outer.everywhere())
      for (const [name = '', ...args] of choices(words.map(withReferences).map(site.filled), GAP)) {
        const [, key, value = ''] = /^set$/i.test(name) ? (/^(\w+)=(.*)/s.exec(args.join(' ')) ?? []) : [];
        if (key) site.follow('variable', key, value);
        else if (/^(cd|chdir|pushd|(set|push)-location)$/i.test(name)) site.mayMoveTo(args.at(-1) ?? '~');
        else if (/^(\.|call)$/i.test(name)) site.follow('command', args, stdin);
        // A cmdlet that loads code has bound the project. What starts with a sign is an expression, and a bare string is data.
        else if (language === 'cmd' || !/^[A-Z][a-z]+-[A-Z]\w+$|^[[@$.-]?[[@-]|^\w+:\/\/|\s|^\0\?\0[.[]/.test(name))
          site.follow('command', [name, ...args], stdin);
      }
    stdin = isPiped ? GAP : undefined;
  }
}
