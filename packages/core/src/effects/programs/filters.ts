// Programs that pass on a part of their input.

import { setOf } from '../../model/collections.ts';
import { parseOptions } from '../../syntax/options.ts';
import { hasWord, operandsOf, textsOf } from '../process/arguments.ts';
import type { Call, Program } from '../process/process.ts';
import {
  decoded,
  derived,
  literal,
  NOTHING,
  PRIVATE,
  PROMPT_FIELD,
  TRANSCRIPT_FIELD,
  type Value,
  withoutPrompt,
} from '../process/values.ts';
import { lineFilterOf } from './line-filters.ts';

/** A filter reads its input only when it is given no file. */
export function read({ args, stdin, process }: Call, files: readonly Value[] = operandsOf(args)): Value {
  const named = files.filter(({ text }) => !/^(-|\+?\d+|\/dev\/stdin)$/.test(text));
  for (const file of named) process.noteRead(file);
  const contents = named.map((file) => process.contentOf(file));
  return derived(named.length === 0 || named.length < files.length ? stdin : undefined, ...contents);
}

/**
 * What is left of one file after a filter. If it is not known what the filter leaves, the output is taken for the whole
 * file only where the filter `keepsMost`: a few lines of prose or of a Makefile say nothing about the rest.
 */
function restOf({ name, args, stdin, process }: Call, files: readonly Value[], output: Value, keepsMost = true): Value {
  const [file, other] = files.filter(({ text }) => !/^(-|\+?\d+)$/.test(text));
  const source = other ? undefined : file ? process.contentOf(file).file : stdin?.file;
  const isEnvFile = /\.env\b/.test(source?.text ?? '');
  const known = source && !isEnvFile && lineFilterOf(name, textsOf(args));
  if (known) return { ...output, file: { ...source, filters: [...(source.filters ?? []), known] } };
  return source && (keepsMost || isEnvFile) ? { ...output, file: source } : output;
}

/** A query that names fields of a hook's input gives only those, and one that counts gives none. */
function queried(query: string, input: Value): Value {
  if (/\| *length$/.test(query)) return NOTHING;
  if (TRANSCRIPT_FIELD.test(query)) return { ...input, carries: [PRIVATE.transcript] };
  return /\.\w|\["\w+"|"\w+":\S/.test(query) && !PROMPT_FIELD.test(query) ? withoutPrompt(input) : input;
}

/** The first operand is a pattern or a program, where a path is only text. */
function operandsIn(args: readonly Value[]) {
  const parsed = parseOptions(args, { valued: setOf('-e -f -F -v -m -A -B -C'), mixed: true });
  const isNamed = parsed.has('-e', '-f');
  const query = (isNamed ? parsed.last('-e') : parsed.operands[0])?.text ?? '';
  return { parsed, query, files: parsed.operands.slice(isNamed ? 0 : 1) };
}

/** An operand may be an option's value and no file. A prompt that a command has only inherited is not passed on. */
const inputOf = (call: Call, files: readonly Value[]): Value =>
  derived(read(call, files), call.stdin && withoutPrompt(call.stdin));

/** A pattern that names a field of JSON is a query too. */
const matched = (query: string, files: readonly Value[], input: Value): Value =>
  /"\w+":/.test(query) && files.length === 0 ? queried(query, input) : input;

const grep: Program = (call) => {
  const { args } = call;
  if (hasWord(args, /^-[a-zA-Z]*[qcl]/)) return literal('');
  const { query, files } = operandsIn(args);
  const isInverted = hasWord(args, /^-[a-zA-Z]*v|^--inv/);
  const input = read(call, files);
  const variable = args.length <= 2 && !isInverted && /^\^(\w+)=$/.exec(query)?.[1];
  const picked = variable && input.carries?.includes('*') ? { ...input, carries: [variable] } : input;
  return restOf(call, operandsOf(args).slice(1), matched(query, files, picked), isInverted);
};

const jq: Program = (call) => {
  const isGiven = (index: number): boolean =>
    [1, 2].some((back) => /^--arg(json)?$/.test(call.args[index - back]?.text ?? ''));
  const { parsed, query, files } = operandsIn(call.args.filter((_, index) => !isGiven(index)));
  const stdin = parsed.has('-n', '--null-input') && !/\binputs?\b/.test(query) ? undefined : call.stdin;
  const { carries } = derived(...call.args.filter((_, index) => isGiven(index)));
  const output = derived(queried(query, inputOf({ ...call, stdin }, files)), { ...NOTHING, carries });
  // This quotes each value for a shell, though a list still becomes several words.
  const assigns = /^\s*@sh "((export )?\w+=\\\([^")]*\);? ?)+"\s*$/.test(query);
  return assigns && output.payload ? { ...output, payload: { ...output.payload, isQuoted: true } } : output;
};

const sed: Program = (call) => {
  const { args, process } = call;
  const { parsed, query, files } = operandsIn(args);
  const output = matched(query, files, inputOf(call, files));
  const rest = restOf(call, files, output, !hasWord(args, /^-[a-zA-Z]*n/));
  if (hasWord(args, /^(-[a-zA-Z]*i|--in-place)/)) for (const file of files) process.noteChange(file);
  for (const file of parsed.all('-f')) process.runFile(file, { language: 'other' });
  if (query === 'e') process.runCode('shell', output);
  return rest;
};

const awk: Program = (call) => {
  const { parsed, query, files } = operandsIn(call.args);
  const output = inputOf(call, files);
  const rest = restOf(call, files, output, /^\s*F?NR\s*>=?\s*\d+\s*(\{\s*print\s*\})?\s*$/.test(query));
  for (const file of parsed.all('-f')) call.process.runFile(file, { language: 'other' });
  if (/system *\(|\| *"(ba)?sh"/.test(query)) call.process.runCode('shell', output);
  return rest;
};

export const filters: Record<string, Program> = {
  'grep egrep fgrep': grep,
  jq,
  sed,
  awk,
  'rg yq findstr select-string': (call) => {
    const { query, files } = operandsIn(call.args);
    return restOf(call, files, matched(query, files, inputOf(call, files)), false);
  },
  'head tail sort uniq': (call) => restOf(call, operandsOf(call.args), read(call)),
  cut: (call) => {
    const { operands } = parseOptions(call.args, { valued: setOf('-b -c -d -f'), mixed: true });
    const output = read(call, operands);
    return hasWord(call.args, /^-[bc]/) ? restOf(call, operands, output, false) : output;
  },
  tr: (call) => (hasWord(call.args, /n-za-m/i) ? decoded(derived(call.stdin)) : restOf(call, [], derived(call.stdin))),
};
