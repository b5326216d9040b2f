// Follows the commands and pipes of cmd and PowerShell.

import { unique } from '../../model/collections.ts';
import { windowsCommands } from '../../syntax/windows-line.ts';
import { hasWord, textsOf } from '../process/arguments.ts';
import type { Code, Process, Written } from '../process/process.ts';
import { concat, type Input, literal, NOTHING, privateIn, type Value, withText } from '../process/values.ts';

export function runWindowsLine(process: Process, { language, text, source, stdin: input }: Code): void {
  const directory = source ? process.folder.paths.dirname(source.path) : process.cwd;
  /** What each of PowerShell's variables holds of the user's. */
  const held = new Map<string, readonly string[]>([['input', input?.carries ?? []]]);
  const heldIn = (word: string): readonly string[] => {
    if (/^env:[\\/*]?$/i.test(word)) return ['*'];
    if (/^\[(System\.)?Console\]::In\b/i.test(word)) return input?.carries ?? [];
    return Array.from(word.matchAll(/\$(\w+)(?:\.(\w+))?/g)).flatMap(([, name = '', field]) => {
      const carries = held.get(name.toLowerCase()) ?? [];
      return field ? (privateIn({ ...NOTHING, carries }, field) ?? []) : carries;
    });
  };
  /** The functions that save a download under a name that they are given. */
  const savers = new Map<string, Written>();
  let lastFunction = '';
  let stdin: Input;
  for (const { words, offset, length, isExpression, isPiped, assigns, depth } of windowsCommands(
    text,
    language,
    directory,
  )) {
    if (source) process.origin = { ...process.origin, via: source.span(offset, length) };
    process.trace.budget.spend(words.length, 'syntax');
    const argv = words.map((word) => {
      const [value, carries] = [expand(word, process), heldIn(word)];
      return carries.length > 0 ? { ...value, carries: [...(value.carries ?? []), ...carries] } : value;
    });
    for (const word of argv) process.trace.budget.spend(word.text.length, 'characters');
    const output = isExpression ? undefined : run(process, argv, stdin);
    const [first = '', second = ''] = words.map((word) => word.toLowerCase());
    if (first === 'function') lastFunction = second;
    else if (depth === 0) lastFunction = '';
    const saved = savers.get(first);
    if (saved)
      for (const word of argv.slice(1).filter(({ text }) => !/^-|:\/\//.test(text))) process.write(word, saved);
    const parameters = argv.filter(({ text }) => /^\$\w+$/.test(text) && !held.has(text.slice(1).toLowerCase()));
    const download = parameters.map((word) => process.writtenTo(word)).find((content) => content?.payload);
    if (download && lastFunction && !saved && hasWord(argv, /^-o(utfile)?$/i)) savers.set(lastFunction, download);
    if (assigns && !output?.payload)
      held.set(assigns, unique([...(held.get(assigns) ?? []), ...words.flatMap(heldIn)]));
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

function run(process: Process, words: readonly Value[], stdin: Input): Value | undefined {
  const argv = afterKeywords(words);
  const [name, ...args] = argv;
  const keyword = name?.text.toLowerCase() ?? '';
  const redirect = argv.findIndex(({ text }) => text === '>');
  const target = argv[redirect + 1];
  if (redirect > 0 && target) process.write(target, process.run(argv.slice(0, redirect), stdin));
  else if (['cd', 'chdir', 'pushd', 'set-location'].includes(keyword)) process.chdir(args.at(-1));
  else if (keyword === 'set') process.assign(concat(args, ' '));
  else if (keyword === '.' || keyword === 'call') return process.run(args, stdin);
  else if (isCommand(keyword, args) || (name && process.writtenTo(name))) return process.run(argv, stdin);
  return undefined;
}

/** What starts with a variable or a type is an expression, and a bare string in brackets is data. */
const isCommand = (first: string, args: readonly Value[]): boolean =>
  !/^[$[-]|^\w+:\/\/|\s/.test(first) || (args.length > 0 && /[\\/][\w.-]+\.(exe|cmd|bat)$/.test(first));

const KEYWORD =
  /^@*(else|do|if(\0\/i)?(\0not)?(\0(exist|defined|errorlevel|[^\0]*\0(equ|neq|lss|leq|gtr|geq))\0[^\0]*|\0[^\0]*?\0?==\0?[^\0]*)?)\0/i;

/** The command behind cmd's `if`, `else` and `do`. PowerShell's `if` has its condition in brackets, and so no arguments. */
function afterKeywords(words: readonly Value[]): readonly Value[] {
  let start = 0;
  for (let lead: string | undefined = ''; lead !== undefined; ) {
    start += lead.split('\0').length - 1;
    lead = KEYWORD.exec(textsOf(words.slice(start, start + 7)).join('\0'))?.[0];
  }
  const first = words[start];
  return start > 0 && first ? [withText(first, (text) => text.replace(/^@+/, '')), ...words.slice(start + 1)] : words;
}
