// Everyday commands, as far as data passes through them.

import { isPattern } from '../../lookup/paths.ts';
import { likelyTop } from '../../lookup/project.ts';
import { setOf } from '../../model/collections.ts';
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
  unpacked,
  type Value,
  withoutStart,
  withText,
} from '../process/values.ts';
import { hexEscapes } from '../shell/words.ts';
import { read } from './filters.ts';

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
    process.noteRead(file);
    const payload = process.unpackedOver(file);
    const content = payload && !process.writtenTo(file) ? holding(payload) : process.contentOf(file);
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
    for (const file of operandsOf(args)) if (process.writtenTo(file)) process.write(file, literal(''));
    return literal('');
  },

  'less more strings od hexdump tac zip 7z': (call) => read(call, operandsBesides(call.args, /^-i$/)),

  'base64 base32 basenc xxd': decoder(/^(-(?=[a-zD]*$)[^dDr]*[dDr].*|--d\w*)$/),
  'gzip xz bzip2 zstd': decoder(/^-\w*d/),
  'uudecode rev zcat gunzip bunzip2 unxz xzcat': decoder(),

  'tee out-file set-content': ({ args, stdin, process }) => {
    const appends = hasWord(args, /^-(a|-append)$/i);
    for (const file of operandsOf(args)) {
      if (appends) process.append(file, stdin ?? NOTHING);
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
    return literal(marker ? process.folder.paths.dirname(marker) : likelyTop(process.folder));
  },

  // These name a path without reading what is in it.
  'ls stat chmod chown mkdir touch sleep date test du ssh ssh-add ssh-keygen ssh-keyscan write-warning write-error write-verbose write-debug test-path resolve-path expr':
    () => NOTHING,
};
