// Commands that act on the shell itself.

import { byEachName, setOf } from '../../model/collections.ts';
import { parseOptions } from '../../syntax/options.ts';
import { operandsOf } from '../process/arguments.ts';
import type { Call, Process, Program } from '../process/process.ts';
import { shadowsOf } from '../process/shadows.ts';
import { concat, derived, literal, NOTHING, type Value, withoutStart, withText } from '../process/values.ts';
import { argumentsOf, setArguments } from './words.ts';

const READ = { valued: setOf('-d -n -N -p -t -u') };

/** Variables that no script can name, so that branches and subshells keep them apart like any other. */
const PUSHED = 'pushed directories';

function changeDirectory(process: Process, directory: Value): void {
  const previous = literal(process.cwd);
  process.chdir(directory.text === '-' ? (process.variables.get('OLDPWD') ?? NOTHING) : directory);
  process.variables.set('OLDPWD', previous);
}

const BUILTINS = byEachName<Program>({
  eval: ({ args, stdin, process }) => process.runCode('shell', concat(args, ' '), { stdin, sourced: true }),

  'source .': ({ args, stdin, process }) => {
    const operands = operandsOf(args);
    const [first] = operands;
    if (!first) return undefined;
    process.noteRead(first);
    if (/^\/dev\/(stdin|fd\/0)$/.test(first.text))
      return process.runCode('shell', stdin ?? literal(''), { sourced: true });
    // A virtual environment's script puts its programs first on the search path.
    const [, environment] = /^(.*venv\/(?:bin|Scripts))\/activate$/.exec(first.text) ?? [];
    const path = process.variables.get('PATH')?.text ?? '$PATH';
    // A name with no directory is looked for on the search path first.
    if (!first.text.includes('/'))
      for (const text of shadowsOf(first.text, process))
        process.fork().runFile({ ...first, text }, { language: 'shell' });
    const output = process.runFile(first, { language: 'shell', args: operands, stdin, sourced: true });
    if (environment) process.variables.set('PATH', literal(`${environment}:${path}`));
    return output;
  },

  // direnv's own functions.
  expand_path: ({ args: [file], process }) => file && { ...file, text: process.path(file.text) ?? file.text },
  PATH_add: ({ args, process }) => {
    const path = process.variables.get('PATH') ?? { text: '$PATH', known: false };
    process.variables.set('PATH', concat([...args, path], ':'));
    return undefined;
  },
  'source_env source_env_if_exists': ({ args: [file], process }) => {
    const isDirectory = file && process.folder.isDirectory(process.path(file.text) ?? '');
    const script = isDirectory ? concat([file, literal('.envrc')], '/') : file;
    return script && process.runFile(script, { language: 'shell', sourced: true });
  },

  cd: ({ args, process }) => {
    const [target] = operandsOf(args);
    // With an option that it does not know, it fails and stays where it is.
    if (target || args.every(({ text }) => /^-([LPeqs@]*|-)$/.test(text)))
      changeDirectory(process, target ?? literal('~'));
    return undefined;
  },

  pushd: ({ args, process }) => {
    process.variables.set(PUSHED, concat([process.variables.get(PUSHED) ?? literal(''), literal(`\n${process.cwd}`)]));
    changeDirectory(process, operandsOf(args)[0] ?? NOTHING);
  },

  popd: ({ process }) => {
    const pushed = process.variables.get(PUSHED) ?? NOTHING;
    const earlier = withText(pushed, (text) => text.slice(0, Math.max(0, text.lastIndexOf('\n'))));
    changeDirectory(process, withoutStart(pushed, pushed.text.lastIndexOf('\n') + 1));
    process.variables.set(PUSHED, earlier);
  },

  trap: ({ args, process }) => {
    const [action] = operandsOf(args);
    if (action) process.fork().runCode('shell', action, { sourced: true });
  },

  alias: ({ args, process }) => {
    for (const { text } of operandsOf(args)) process.runLine(literal(text.slice(text.indexOf('=') + 1)));
  },

  'export declare typeset local readonly': ({ args, process }) => {
    if (args.every(({ text }) => /^-[px]+$/.test(text))) return { ...NOTHING, carries: ['*'] };
    for (const operand of operandsOf(args)) {
      const value = process.assign(operand) ? undefined : process.variables.get(operand.text);
      if (value) process.variables.set(operand.text, { ...value, isUnexported: false });
    }
  },

  unset: ({ args, process }) => {
    for (const { text } of operandsOf(args)) process.variables.set(text, literal(''));
  },

  'read mapfile readarray': ({ name, args, stdin, process }) => {
    const { operands } = parseOptions(args, name === 'read' ? READ : { valued: setOf('-d -n -s -u') });
    // A loop that evaluates each whole line of an env file evaluates the file.
    const file = operands.length === 1 && /\.env\b/.test(stdin?.file?.text ?? '') ? stdin?.file : undefined;
    for (const { text } of operands.length > 0 ? operands : [literal('REPLY')])
      process.variables.set(text, { ...derived(stdin), text: `$${text}`, file });
  },

  getopts: ({ process }) => void process.variables.set('OPTARG', derived(process.variables.get('@'))),

  set: ({ args, process }) => {
    const words = args.filter(({ text }) => !text.startsWith('+'));
    const { operands } = parseOptions(words, { valued: setOf('-o') });
    if (operands.length > 0) setArguments(process, operands);
  },

  shift: ({ args: [count = literal('1')], process }) =>
    void setArguments(process, count.known ? argumentsOf(process)?.slice(Number(count.text)) : undefined),

  ': true false exit return break continue wait umask test [ type hash shopt': () => undefined,
});

/** Undefined when the command is not one of them. */
export function runBuiltin(call: Call): Value | undefined {
  const { name, args, process } = call;
  const [first, ...rest] = args;
  if (/^(command|builtin)$/.test(name) && first) return runBuiltin({ ...call, name: first.text, args: rest });
  if (name === 'printf' && first?.text === '-v' && rest[0]) {
    process.variables.set(rest[0].text, process.run([literal(name), ...rest.slice(1)]));
    return literal('');
  }
  const builtin = BUILTINS.get(name);
  return builtin && (builtin(call) ?? literal(''));
}
