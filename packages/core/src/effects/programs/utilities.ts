// Everyday commands, as far as data passes through them.

import { isPattern } from '../../lookup/paths.ts';
import { setOf } from '../../model/helpers.ts';
import { parseOptions } from '../../syntax/options.ts';
import {
  firstIs,
  hasWord,
  isStandardInput,
  operandsBesides,
  operandsOf,
  textsOf,
  valueAfter,
} from '../process/arguments.ts';
import type { Call, Program } from '../process/process.ts';
import {
  concat,
  decoded,
  derived,
  holding,
  literal,
  NOTHING,
  PRIVATE,
  PROMPT_FIELD,
  TRANSCRIPT_FIELD,
  unpacked,
  type Value,
  withoutPrompt,
  withoutStart,
  withText,
} from '../process/values.ts';
import { hexEscapes } from '../shell/words.ts';
import { lineFilterOf } from './line-filters.ts';

/** A filter reads its input only when it is given no file. */
function read({ args, stdin, process }: Call, files: readonly Value[] = operandsOf(args)): Value {
  const named = files.filter(({ text }) => !/^(-|\+?\d+|\/dev\/stdin)$/.test(text));
  for (const file of named) process.reads(file);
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
const filter: Program = (call) => {
  const { name, process } = call;
  const isGiven = (index: number): boolean =>
    [1, 2].some((back) => /^--arg(json)?$/.test(call.args[index - back]?.text ?? ''));
  const args = call.args.filter((_, index) => !isGiven(index));
  if (name.endsWith('grep') && hasWord(args, /^-[a-zA-Z]*[qcl]/)) return literal('');
  const parsed = parseOptions(args, { valued: setOf('-e -f -F -v -m -A -B -C'), mixed: true });
  const isNamed = parsed.has('-e', '-f');
  const script = isNamed ? parsed.last('-e') : parsed.operands[0];
  const files = parsed.operands.slice(isNamed ? 0 : 1);
  const query = script?.text ?? '';
  const stdin =
    name === 'jq' && parsed.has('-n', '--null-input') && !/\binputs?\b/.test(query) ? undefined : call.stdin;
  // An operand may be an option's value and no file. A prompt that a command has only inherited is not passed on.
  const input = derived(
    read({ ...call, stdin }, files),
    name.endsWith('grep') ? undefined : stdin && withoutPrompt(stdin),
  );
  if (name === 'jq') {
    const { carries } = derived(...call.args.filter((_, index) => isGiven(index)));
    return derived(queried(query, input), { ...NOTHING, carries });
  }
  const variable =
    name.endsWith('grep') && args.length <= 2 && !hasWord(args, /^-\w*v|^--inv/) && /^\^(\w+)=$/.exec(query)?.[1];
  const picked = variable && input.carries?.includes('*') ? { ...input, carries: [variable] } : input;
  const output = /"\w+":/.test(query) && files.length === 0 && name !== 'awk' ? queried(query, picked) : picked;
  const keepsMost =
    name === 'sed' ? !hasWord(args, /^-[a-zA-Z]*n/) : name.endsWith('grep') && hasWord(args, /^-[a-zA-Z]*v|^--invert/);
  const skipsStart = name === 'awk' && /^\s*F?NR\s*>=?\s*\d+\s*(\{\s*print\s*\})?\s*$/.test(query);
  const inputs = name.endsWith('grep') ? operandsOf(args).slice(1) : files;
  const rest = restOf(call, inputs, output, keepsMost || skipsStart);
  if (name !== 'awk' && name !== 'sed') return rest;
  if (name === 'sed' && hasWord(args, /^(-[a-zA-Z]*i|--in-place)/)) for (const file of files) process.changes(file);
  for (const file of parsed.all('-f')) process.runFile(file, { language: 'other' });
  const runsLines = name === 'awk' ? /system *\(|\| *"(ba)?sh"/.test(query) : query === 'e';
  if (runsLines) process.runCode('shell', output);
  return rest;
};

/** The files go to a new name, or into a directory. */
const copy: Program = ({ name, args, process }) => {
  const isSync = name === 'rsync';
  const parsed = parseOptions(args, {
    valued: setOf(isSync ? '-e --exclude' : '-m -o -g -t -Destination'),
    mixed: true,
  });
  const files = [...parsed.operands];
  const into = isSync ? undefined : parsed.last('-t');
  const target = into ?? parsed.last('-Destination') ?? files.pop();
  if (!target) return;
  const isDirectory = /(^|[\\/])\.{0,2}$/.test(target.text) || into !== undefined;
  for (const file of files) {
    process.reads(file);
    const payload = process.unpackedOver(file);
    const content = payload && !process.written(file) ? holding(payload) : process.contentOf(file);
    // Whether the target is a directory may depend on the machine, so both readings are kept.
    const inside = concat([target, literal(file.text.replace(/^.*[\\/]/, '') || '*')], '/');
    for (const place of isDirectory ? [inside] : [target, inside])
      process.write(place, { ...content, isPartial: false });
    // What the launch wrote into a directory moves with it.
    const from = `${process.path(file.text)}${process.folder.paths.sep}`;
    for (const [path, written] of process.trace.allWritten().filter(([each]) => each.startsWith(from)))
      for (const place of [target, inside])
        process.write(concat([place, literal(path.slice(from.length))], '/'), written);
  }
};

/** It decodes its input when it is given this flag, or always if there is none. */
const decoder =
  (flag?: RegExp): Program =>
  (call) => {
    const output = read(call);
    return !flag || hasWord(call.args, flag) ? decoded(output) : output;
  };

/** What `printf` makes of text. Values that are left over come last. */
function formatted(format: Value, values: readonly Value[]): Value {
  const pieces = format.text.split(/%[sbq]/);
  const parts = pieces.flatMap((text, index) => [...values.slice(index - 1, index), literal(text)]);
  return concat([...parts, ...values.slice(Math.floor(parts.length / 2))]);
}

const pathTool =
  (change: (path: string, call: Call) => string | undefined): Program =>
  (call) => {
    const [path] = operandsOf(call.args);
    const text = path?.known && !isPattern(path.text, call.process.folder) ? change(path.text, call) : undefined;
    return text === undefined ? undefined : literal(text);
  };

/** A value after a flag, as in `--kubeconfig FILE`, tells a tool which of its own files to use. A bare path hands it over. */
export const unknownProgram: Program = (call) => void read(call, operandsBesides(call.args, /^-[^=]*$/));

export const utilities: Record<string, Program> = {
  'echo printf write-output write-host': ({ name, args }) => {
    const words = args.filter(({ text }, index) => index > 1 || !/^(-[neE]+|--)$/.test(text));
    const [format, ...rest] = words;
    const isFormat = name === 'printf' && format?.known && rest.length > 0;
    const output = { ...(isFormat ? formatted(format, rest) : concat(words, ' ')), at: undefined };
    return hexEscapes(output.text)
      ? decoded(output)
      : withText(output, (text) => `${text.replaceAll('\\n', '\n')}${name === 'printf' ? '' : '\n'}`);
  },

  'cat type get-content gc': (call) => {
    const files = operandsOf(call.args);
    const contents = files.map((file) =>
      isStandardInput(file) ? (call.stdin ?? NOTHING) : call.process.contentOf(file),
    );
    read(call);
    return files.length === 0 ? call.stdin : concat(contents);
  },

  dd: (call) => {
    const operand = (key: string): Value[] =>
      call.args.flatMap((arg) => (arg.text.startsWith(key) ? withoutStart(arg, key.length) : []));
    const content = read(call, operand('if='));
    for (const file of operand('of=')) call.process.write(file, content);
    return operand('of=').length > 0 ? literal('') : content;
  },

  // What these print says something about their input, and holds none of it.
  'wc cksum md5sum sha1sum sha256sum sha512sum shasum cmp file cosign minisign gpgv get-filehash': (call) => {
    read(call);
    if (/^(sha(256|512)?sum|cosign|minisign|gpgv|get-filehash)$/.test(call.name))
      call.process.emit({ type: 'verifies' });
    return NOTHING;
  },
  gpg: (call) =>
    hasWord(call.args, /^--verify$/) ? call.process.emit({ type: 'verifies' }) : decoder(/^(-\w*d|--decrypt)$/)(call),

  // What these print sets variables, and is meant for `eval`.
  'ssh-agent pyenv rbenv nodenv brew opam': ({ args }) =>
    hasWord(args, /^(init|env|shellenv|-s)$/) || args.length === 0 ? literal('') : undefined,

  // The same name each time would make two files one.
  mktemp: ({ process }) => literal(`/tmp/tmp.${process.trace.effects.length}`),
  rm: ({ args, process }) => {
    for (const file of operandsOf(args)) if (process.written(file)) process.write(file, literal(''));
    return literal('');
  },

  'head tail sort uniq': (call) => restOf(call, operandsOf(call.args), read(call)),
  cut: (call) => {
    const { operands } = parseOptions(call.args, { valued: setOf('-b -c -d -f'), mixed: true });
    const output = read(call, operands);
    return hasWord(call.args, /^-[bc]/) ? restOf(call, operands, output, false) : output;
  },
  'less more strings od hexdump tac zip 7z scp': (call) => read(call, operandsBesides(call.args, /^-i$/)),

  'grep egrep fgrep rg sed awk jq yq findstr select-string': filter,

  'base64 base32 basenc xxd': decoder(/^(-(?=[a-zD]*$)[^dDr]*[dDr].*|--d\w*)$/),
  'gzip xz bzip2 zstd': decoder(/^-\w*d/),
  'uudecode rev zcat gunzip bunzip2 unxz xzcat': decoder(),
  tr: (call) => (hasWord(call.args, /n-za-m/i) ? decoded(derived(call.stdin)) : restOf(call, [], derived(call.stdin))),

  'tee out-file set-content': ({ args, stdin, process }) => {
    for (const file of operandsOf(args)) {
      if (hasWord(args, /^-(a|-append)$/i)) process.append(file, stdin ?? NOTHING);
      else process.write(file, stdin ?? NOTHING);
    }
    return stdin;
  },

  'cp mv install ln rsync copy move copy-item': copy,

  'tar unzip expand-archive': (call) => {
    const { args, stdin, process } = call;
    const into = valueAfter(args, /^-(C|d|-directory|DestinationPath)$/i);
    const archives = operandsOf(args).filter((file) => file !== into);
    const isPacking =
      call.name === 'tar' && into && (firstIs(args, /^-?[a-z]*c[a-z]*$/) || hasWord(args, /^--create$/));
    const packed = isPacking ? archives.map((file) => concat([into, file], '/')) : [];
    const content = derived(stdin, read(call, [...archives, ...packed]));
    const isListing = call.name === 'tar' ? firstIs(args, /^-?[a-su-z]*t[a-z]*$/) : hasWord(args, /^-[lt]$/);
    if (content.payload && !isListing) process.write(into ?? literal('.'), { ...unpacked(content), isPartial: true });
    return content;
  },

  printenv: ({ args }) => ({ ...NOTHING, carries: args.length > 0 ? textsOf(args) : ['*'] }),
  pwd: ({ process }) => literal(process.cwd),
  which: ({ args }) => args[0],
  dirname: pathTool((path, { process }) => process.folder.paths.dirname(path)),
  basename: pathTool((path, { args, process }) => (args.length > 1 ? undefined : process.folder.paths.basename(path))),
  'realpath readlink': pathTool((text, { process }) => {
    const path = process.path(text);
    return path && process.folder.owns(path) ? (process.folder.realPath(path) ?? path) : path;
  }),

  git: ({ args, process }) => {
    const [verb, url, directory] = operandsBesides(args, /^(--depth|-b|--branch|-C|-c)$/);
    if (verb?.text === 'clone' && url && /:\/\/|^[^@]*@.*:/.test(url.text)) {
      const name = directory ?? literal(url.text.replace(/^.*[/:]|\.git$/g, ''));
      const host = /^(?:\w+:\/\/)?(?:[^/]*@)?([\w.-]+)/.exec(url.text)?.[1];
      process.write(name, holding({ kind: 'download', host }));
    }
    if (!hasWord(args, /^--show-toplevel$/)) return NOTHING;
    const marker = process.upwards('.git').find((path) => process.folder.peek(path));
    return literal(marker ? process.folder.paths.dirname(marker) : process.folder.root);
  },

  // These name a path without reading what is in it.
  'ls stat chmod chown mkdir touch sleep date test du ssh ssh-add ssh-keygen ssh-keyscan test-path resolve-path expr':
    () => NOTHING,
};
