// Follows a JavaScript, TypeScript or Python program.

import { HAS_VARIABLE } from '../../lookup/paths.ts';
import { memoizeWeakly } from '../../model/memoize.ts';
import { parseProgram } from '../../syntax/program.ts';
import type { Code, Process, Trace } from '../process/process.ts';
import {
  derived,
  literal,
  NOTHING,
  PRIVATE,
  PROMPT_FIELD,
  TRANSCRIPT_FIELD,
  withoutPrompt,
} from '../process/values.ts';
import { Evaluator } from './evaluator.ts';
import { obfuscationOf } from './obfuscation.ts';
import { objectOf, Session, type Thing } from './program-values.ts';
import { startPython } from './python-modules.ts';
import { Scope } from './scope.ts';

const sessionOf = memoizeWeakly((_trace: Trace) => new Session());
/** Inline code that is put together at run time, unless each gap is inside a string. */
const hasGapInCode = (text: string): boolean => HAS_VARIABLE.test(text.replace(/'[^'\n]*'|"[^"\n]*"|`[^`]*`/g, ''));

/** What a module has without declaring it. */
function givenNames(file: string | undefined, directory: string, exports: Thing): Record<string, Thing> {
  const [path, dir] = [file === undefined ? NOTHING : literal(file), literal(directory)];
  const meta = objectOf({ url: path, filename: path, path, dirname: dir, dir }, 'import.meta');
  const module = objectOf({ exports }, 'module');
  return { __file__: path, __filename: path, __dirname: dir, 'import.meta': meta, module, exports };
}

/** Gives what it exports when it is imported, and otherwise its output. */
export function runProgram(caller: Process, code: Code): Thing {
  const { trace, folder } = caller;
  const { source, language, text } = code;
  const process = caller.fork();
  const session = sessionOf(trace);

  if (source) trace.budget.buildTree(source);
  const tree = parseProgram(folder, language, text, source);
  const isComputed = !source && hasGapInCode(text);
  const reason = `part of it could not be read as ${language === 'python' ? 'Python' : 'JavaScript'}`;
  if (tree.isPartial && !isComputed) process.emit({ type: 'unknown', reason });
  const how = source && obfuscationOf(source);
  if (how) process.emit({ type: 'obfuscated', path: source.path, how });

  // Both runtimes look for a script's neighbours beside the file that a link leads to.
  const real = source && (folder.realPath(source.path) ?? source.path);
  const directory = code.importsFrom ?? (real ? folder.paths.dirname(real) : process.cwd);
  const file = code.importsFrom ? undefined : language === 'python' ? source?.path : real;
  const exports = objectOf({});
  const evaluator = new Evaluator(process, code, directory, session);
  const scope = new Scope(evaluator, tree.names);
  for (const [name, value] of Object.entries(givenNames(file, directory, exports))) scope.values.set(name, value);

  const { args, stdin } = session;
  const isMain = !code.isImport && code.importsFrom === undefined;
  if (isMain) [session.args, session.stdin] = [code.args ?? [], code.stdin];
  if (isMain && language === 'python') startPython(evaluator);
  evaluator.run(tree, scope);
  if (isMain) [session.args, session.stdin] = [args, stdin];

  if (!code.isImport) {
    if (TRANSCRIPT_FIELD.test(text) && !source) return { ...derived(code.stdin), carries: [PRIVATE.transcript] };
    return PROMPT_FIELD.test(text) ? derived(code.stdin) : withoutPrompt(derived(code.stdin));
  }
  if (language === 'python') return { ...exports, fields: scope.values };
  return scope.values.get('module')?.fields?.get('exports') ?? exports;
}
