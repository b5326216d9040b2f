// Follows the commands and pipes of cmd and PowerShell.

import { windowsCommands } from '../../syntax/windows-line.ts';
import type { Code, Process } from '../process/process.ts';
import { concat, type Input, literal, type Value } from '../process/values.ts';

export function runWindowsLine(process: Process, { language, text, source }: Code): void {
  const directory = source ? process.folder.paths.dirname(source.path) : process.cwd;
  let stdin: Input;
  for (const { words, offset, length, isExpression, isPiped } of windowsCommands(text, language, directory)) {
    if (source) process.origin = { ...process.origin, via: source.span(offset, length) };
    process.trace.budget.spend(words.length, 'syntax');
    const argv = words.map((word) => expand(word, process));
    for (const word of argv) process.trace.budget.spend(word.text.length, 'characters');
    const output = isExpression ? undefined : run(process, argv, stdin);
    stdin = isPiped ? output : undefined;
  }
}

function expand(word: string, process: Process): Value {
  return concat(
    word.split(/(%\w+%|\$env:\w+)/i).map((part, index) => {
      const name = part.replace(/%|\$env:/gi, '');
      return index % 2 === 0
        ? literal(part)
        : (process.variables.get(name) ?? { text: part, known: false, carries: [name] });
    }),
  );
}

function run(process: Process, argv: readonly Value[], stdin: Input): Value | undefined {
  const [name, ...args] = argv;
  const keyword = name?.text.toLowerCase() ?? '';
  const redirect = argv.findIndex(({ text }) => text === '>');
  const target = argv[redirect + 1];
  if (redirect > 0 && target) process.write(target, process.run(argv.slice(0, redirect), stdin));
  else if (['cd', 'chdir', 'pushd', 'set-location'].includes(keyword)) process.chdir(args.at(-1));
  else if (keyword === 'set') process.assign(concat(args, ' '));
  else if (keyword === '.' || keyword === 'call') return process.run(args, stdin);
  // What starts with a variable or a type is an expression, and a bare string in brackets is data.
  else if (!/^[$[-]|^\w+:\/\/|\s/.test(keyword) || (name && process.written(name))) return process.run(argv, stdin);
  return undefined;
}
