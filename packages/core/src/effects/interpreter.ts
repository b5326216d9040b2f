// Follows a command line into programs, inline code and the folder's scripts, and runs none of it.

import { programName } from '../lookup/executables.ts';
import { shellReadings } from '../syntax/shell.ts';
import { runProgram } from './code/program.ts';
import { runUnparsed } from './code/unparsed.ts';
import { textsOf } from './process/arguments.ts';
import type { Code, Interpreter, Process } from './process/process.ts';
import { shadowsOf } from './process/shadows.ts';
import { asPath, derived, either, NOTHING, PRIVATE, type Value, withoutPrompt } from './process/values.ts';
import { PROGRAMS } from './programs/index.ts';
import { notePersistence, readsSecretStore } from './programs/users-system.ts';
import { unknownProgram } from './programs/utilities.ts';
import { wrappedIn } from './programs/wrappers.ts';
import { runScriptFile } from './script-file.ts';
import { runShell } from './shell/shell.ts';
import { runWindowsLine } from './shell/windows-line.ts';

/** What these start has another machine's files. */
const RUNS_ELSEWHERE = /^(ssh|kubectl|oc|gcloud|aws|az|fly|heroku)$/;

/** Runs the file that a program's name stands for, where that is the folder's or one that the launch wrote. */
function runProgramFile(process: Process, program: Value, how: Partial<Code>, isKnown: boolean): Value | undefined {
  const { text, payload } = asPath(program);
  if (payload) return void process.emit({ type: 'runs-payload', payload }, program);
  if (/[\\/]/.test(text) || process.writtenTo(program)?.payload) {
    process.noteShare(program);
    // An interpreter in a virtual environment is judged by what it is given, whether or not it is there yet.
    const isFollowed = !isKnown || process.writtenTo(program) || process.folder.isOwnFile(process.path(text) ?? '');
    return isFollowed ? runScriptFile(process, program, how) : undefined;
  }
  if (/^[$%]/.test(text)) process.cannotTell(program, (source) => `the program comes from ${source}`);
  else for (const shadow of shadowsOf(text, process)) runScriptFile(process, { ...program, text: shadow }, how);
  return undefined;
}

function runCommand(process: Process, [program, ...args]: readonly Value[], stdin?: Value): Value {
  if (!program || program.text === '') return derived(stdin);
  if (program.options) return either(program.options.map((option) => process.run([option, ...args], stdin)));
  const name = programName(program.text);
  const known = PROGRAMS.get(name);
  const ofFile = runProgramFile(process, program, { args: [program, ...args], stdin }, known !== undefined);
  process.emit({ type: 'program', name, args: textsOf(args) }, program);
  notePersistence(process, name, args);
  if (readsSecretStore(name, args)) return { ...NOTHING, carries: [PRIVATE.stored] };
  const output = (known ?? unknownProgram)({ name, args, stdin, process });
  for (const wrapped of known || RUNS_ELSEWHERE.test(name) ? [] : wrappedIn(args)) process.run(wrapped, stdin);
  if (ofFile?.payload) return ofFile;
  return output ?? derived(stdin && withoutPrompt(stdin), ...args, ...args.map((arg) => process.writtenTo(arg)));
}

function code(process: Process, source: Code): Value {
  const { language } = source;
  process.trace.budget.parse(source.text, source.source);
  const read = (text: string): Value => runShell(text === source.text ? process : process.fork(), { ...source, text });
  if (language === 'shell') return either(shellReadings(source.text).map(read));
  if (language === 'javascript' || language === 'python') return runProgram(process, source);
  if (language !== 'other') runWindowsLine(process, source);
  if (language !== 'cmd') runUnparsed(process, source);
  return derived(source.stdin);
}

export const interpreter: Interpreter = {
  argv: (process, words, stdin) => process.trace.budget.command(() => runCommand(process.fork(), words, stdin)),
  code: (process, source) => process.trace.budget.command(() => code(process, source)),
  file: runScriptFile,
};
