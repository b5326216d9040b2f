// Follows a JavaScript, TypeScript or Python program.

import { HAS_VARIABLE } from '../../lookup/paths.ts';
import { parseProgram } from '../../syntax/program.ts';
import type { ProgramTree } from '../../syntax/program-tree.ts';
import { derived, literal, NOTHING } from '../process/effects.ts';
import type { Code, Process, Trace } from '../process/process.ts';
import { Evaluator } from './evaluator.ts';
import { importFile } from './import-file.ts';
import { isObfuscated } from './obfuscation.ts';
import { startUpFiles } from './python-modules.ts';
import { Scope } from './scope.ts';
import { Session, type Thing } from './things.ts';

const sessions = new WeakMap<Trace, Session>();
/** Inline code that is put together at run time, unless each gap is inside a string. */
const hasGapInCode = (text: string): boolean => HAS_VARIABLE.test(text.replace(/'[^'\n]*'|"[^"\n]*"|`[^`]*`/g, ''));

/** What a module has without declaring it. */
function moduleScope({ names }: ProgramTree, file: string | undefined, directory: string, exports: Thing): Scope {
  const scope = new Scope(names);
  const path = file === undefined ? NOTHING : literal(file);
  const meta = new Map([
    ['url', path],
    ['filename', path],
    ['path', path],
    ['dirname', literal(directory)],
    ['dir', literal(directory)],
  ]);
  const given = {
    __file__: path,
    __filename: path,
    __dirname: literal(directory),
    'import.meta': { ...NOTHING, api: 'import.meta', fields: meta },
    module: { ...NOTHING, api: 'module', fields: new Map([['exports', exports]]) },
    exports,
  };
  for (const [name, value] of Object.entries(given)) scope.values.set(name, value);
  return scope;
}

/** Gives what it exports when it is imported, and otherwise its output. */
export function runProgram(caller: Process, code: Code): Thing {
  const { trace, folder } = caller;
  const { source, language, text } = code;
  const process = caller.fork();
  const session = sessions.get(trace) ?? new Session();
  sessions.set(trace, session);

  if (source) trace.budget.buildTree(source);
  const tree = parseProgram(language, text, source);
  const isComputed = !source && hasGapInCode(text);
  if (tree.isPartial && !isComputed)
    process.emit({
      type: 'unknown',
      reason: `part of it could not be read as ${language === 'python' ? 'Python' : 'JavaScript'}`,
    });
  if (source && isObfuscated(source)) process.emit({ type: 'obfuscated', path: source.path });

  // Both runtimes look for a script's neighbours beside the file that a link leads to.
  const real = source && (folder.realPath(source.path) ?? source.path);
  const directory = code.importsFrom ?? (real ? folder.paths.dirname(real) : process.cwd);
  const exports: Thing = { ...NOTHING, fields: new Map() };
  const scope = moduleScope(
    tree,
    code.importsFrom ? undefined : language === 'python' ? source?.path : real,
    directory,
    exports,
  );
  const evaluator = new Evaluator(process, code, tree, directory, session);

  const { args, stdin } = session;
  const isMain = !code.isImport && code.importsFrom === undefined;
  if (isMain) [session.args, session.stdin] = [code.args ?? [], code.stdin];
  if (isMain && language === 'python') {
    session.pythonPath.add(directory);
    for (const file of startUpFiles(process)) importFile(evaluator, process, file);
  }
  evaluator.run(scope);
  if (isMain) [session.args, session.stdin] = [args, stdin];

  if (!code.isImport) return derived(code.stdin);
  if (language === 'python') return { ...exports, fields: scope.values };
  return scope.values.get('module')?.fields?.get('exports') ?? exports;
}
