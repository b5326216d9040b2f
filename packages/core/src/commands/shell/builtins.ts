// Commands that act on the shell itself.
import { setOf } from '../../model/helpers.ts';
import { concat, derived, literal, type Value } from '../process/effects.ts';
import type { Call } from '../process/process.ts';

const DECLARATIONS = setOf('export declare typeset local readonly');
const SILENT = setOf(': true false set unset shift exit return break continue wait umask popd test [ type hash shopt');

/** Undefined when the command is not one of them. */
export function runBuiltin({ name, args, stdin, process }: Call): Value | undefined {
  const operands = args.filter(({ text }) => !text.startsWith('-'));
  const [first] = operands;
  if (name === 'eval') return process.runCode('shell', concat(args, ' '), { stdin });
  if (name === 'source' || name === '.') {
    if (!first) return literal('');
    process.reads(first);
    if (first.text === '/dev/stdin') return process.runCode('shell', stdin ?? literal(''));
    return process.runFile(first, { language: 'shell', args: operands, stdin, sourced: true });
  }
  if (name === 'cd' || name === 'pushd') process.chdir(first ?? literal('~'));
  else if (name === 'trap' && first) process.fork().runCode('shell', first);
  else if (name === 'alias')
    for (const { text } of operands) process.fork().runCode('shell', literal(text.slice(text.indexOf('=') + 1)));
  else if (DECLARATIONS.has(name)) for (const operand of operands) process.assign(operand);
  else if (name === 'read' || name === 'mapfile') {
    for (const { text } of first ? operands : [literal('REPLY')])
      process.variables.set(text, { ...derived(stdin), text: `$${text}` });
  } else if (!SILENT.has(name)) return undefined;
  return literal('');
}
