// Everyday commands, as far as data passes through them.

import { isPattern } from '../../lookup/paths.ts';
import { setOf } from '../../model/helpers.ts';
import { parseOptions } from '../../syntax/options.ts';
import { concat, derived, literal, unpacked, type Value, withText } from '../process/effects.ts';
import type { Call, Program } from '../process/process.ts';
import { hexEscapes } from '../shell/words.ts';

const operandsOf = (args: readonly Value[]): Value[] => args.filter(({ text }) => !text.startsWith('-'));
const hasFlag = (args: readonly Value[], flag: RegExp): boolean => args.some(({ text }) => flag.test(text));

/** A filter reads its input only when it is given no file. */
function read({ stdin, process }: Call, files: readonly Value[]): Value {
  const named = files.filter(({ text }) => !/^(-|\d+|\/dev\/stdin)$/.test(text));
  for (const file of named) process.reads(file);
  const contents = named.map((file) => process.contentOf(file));
  return derived(named.length === 0 || named.length < files.length ? stdin : undefined, ...contents);
}

const valueAfter = (args: readonly Value[], flag: RegExp): Value | undefined =>
  args.find((_, index) => flag.test(args[index - 1]?.text ?? ''));

/** The first operand is a pattern or a program, where a path is only text. */
const filter: Program = (call) => {
  const { name, args, stdin, process } = call;
  if (name.endsWith('grep') && hasFlag(args, /^-[a-zA-Z]*[qcl]/)) return literal('');
  const parsed = parseOptions(args, { valued: setOf('-e -f -F -v -m -A -B -C --arg'), mixed: true });
  const isNamed = parsed.has('-e', '-f');
  const script = isNamed ? parsed.last('-e') : parsed.operands[0];
  const files = parsed.operands.slice(isNamed ? 0 : 1);
  const output = derived(read(call, files), name.endsWith('grep') && files.length > 0 ? undefined : stdin);
  if (name !== 'awk' && name !== 'sed') return output;
  for (const file of parsed.all('-f')) process.runFile(file, { language: 'other' });
  const runsLines = name === 'awk' ? /system *\(|\| *"(ba)?sh"/.test(script?.text ?? '') : script?.text === 'e';
  if (runsLines) process.runCode('shell', output);
  return output;
};

/** The files go to a new name, or into a directory. */
const copy: Program = (call) => {
  const { process } = call;
  const parsed = parseOptions(call.args, { valued: setOf('-m -o -g -t -Destination'), mixed: true });
  const files = [...parsed.operands];
  const target = parsed.last('-t', '-Destination') ?? files.pop();
  for (const file of target ? files : []) {
    process.reads(file);
    const payload = process.unpackedOver(file);
    const content = payload && !process.written(file) ? { ...derived(), payload } : process.contentOf(file);
    // Whether the target is a directory may depend on the machine, so both readings are kept.
    const inside = concat([target ?? literal('.'), literal(file.text.replace(/^.*[\\/]/, ''))], '/');
    const isDirectory = /(^|[\\/])\.{0,2}$/.test(target?.text ?? '') || parsed.has('-t');
    for (const place of target && !isDirectory ? [target, inside] : [inside])
      process.write(place, { ...content, isPartial: false });
    // What the launch wrote into a directory moves with it.
    const from = `${process.path(file.text)}${process.folder.paths.sep}`;
    for (const [path, written] of process.trace.allWritten().filter(([each]) => each.startsWith(from)))
      for (const place of target ? [target, inside] : [])
        process.write(concat([place, literal(path.slice(from.length))], '/'), written);
  }
};

const decoded = (input: Value): Value => ({
  ...input,
  payload: input.payload ?? { kind: 'decode' },
  beforePayload: undefined,
});

const pathTool =
  (change: (path: string, call: Call) => string | undefined): Program =>
  (call) => {
    const [path] = operandsOf(call.args);
    const text = path?.known && !isPattern(path.text, call.process.folder) ? change(path.text, call) : undefined;
    return text === undefined ? undefined : literal(text);
  };

/** A value after a flag, as in `--kubeconfig FILE`, tells a tool which of its own files to use. A bare path hands it over. */
export const unknownProgram: Program = (call) => {
  const { args } = call;
  const bare = args.filter(({ text }, index) => !text.startsWith('-') && !/^-[^=]*$/.test(args[index - 1]?.text ?? ''));
  read(call, bare);
};

export const utilities: Record<string, Program> = {
  'echo printf write-output write-host': ({ name, args }) => {
    const [format, ...rest] = args.filter(({ text }, index) => index > 1 || !/^(-[neE]+|--)$/.test(text));
    const formats = name === 'printf' && format?.known && rest.length > 0;
    const parts = formats
      ? format.text.split(/%[sbq]/).flatMap((text, index) => [...rest.slice(index - 1, index), literal(text)])
      : [];
    const words = formats
      ? concat([...parts, ...rest.slice(Math.floor(parts.length / 2))])
      : concat(format ? [format, ...rest] : [], ' ');
    const output = { ...words, at: undefined };
    return hexEscapes(output.text)
      ? decoded(output)
      : withText(output, (text) => `${text.replaceAll('\\n', '\n')}${name === 'printf' ? '' : '\n'}`);
  },

  'cat type get-content gc': (call) => {
    const files = call.args.filter(({ text }) => !/^-./.test(text));
    const contents = files.map((file) =>
      /^(-|\/dev\/stdin)$/.test(file.text) ? (call.stdin ?? derived()) : call.process.contentOf(file),
    );
    read(call, files);
    return files.length === 0 ? call.stdin : concat(contents);
  },

  dd: (call) => {
    const operand = (key: string): Value[] =>
      call.args
        .filter(({ text }) => text.startsWith(key))
        .map((arg) => withText(arg, (text) => text.slice(key.length)));
    const content = read(call, operand('if='));
    for (const file of operand('of=')) call.process.write(file, content);
    return operand('of=').length > 0 ? literal('') : content;
  },

  // What these print says something about their input, and holds none of it.
  'wc cksum md5sum sha1sum sha256sum sha512sum shasum cmp file cosign minisign gpgv get-filehash': (call) => {
    read(call, operandsOf(call.args));
    if (/^(sha(256|512)?sum|cosign|minisign|gpgv|get-filehash)$/.test(call.name))
      call.process.emit({ type: 'verifies' });
    return derived();
  },
  gpg: (call) => {
    if (hasFlag(call.args, /^--verify$/)) return call.process.emit({ type: 'verifies' });
    const output = read(call, operandsOf(call.args));
    return hasFlag(call.args, /^(-\w*d|--decrypt)$/) ? decoded(output) : output;
  },

  // What these print sets variables, and is meant for `eval`.
  'ssh-agent pyenv rbenv nodenv brew opam': ({ args }) =>
    hasFlag(args, /^(init|env|shellenv|-s)$/) || args.length === 0 ? literal('') : undefined,

  // The same name each time would make two files one.
  mktemp: ({ process }) => literal(`/tmp/tmp.${process.trace.effects.length}`),
  rm: ({ args, process }) => {
    for (const file of operandsOf(args)) if (process.written(file)) process.write(file, literal(''));
    return literal('');
  },

  'head tail less more strings od hexdump sort uniq tac cut zip 7z scp rsync': (call) =>
    read(
      call,
      operandsOf(call.args).filter((file) => call.args[call.args.indexOf(file) - 1]?.text !== '-i'),
    ),

  'grep egrep fgrep rg sed awk jq yq findstr select-string': filter,

  'base64 base32 basenc xxd uudecode': (call) => {
    const output = read(call, operandsOf(call.args));
    return call.name === 'uudecode' || hasFlag(call.args, /^(-(?=[a-zD]*$)[^dDr]*[dDr].*|--d\w*)$/)
      ? decoded(output)
      : output;
  },

  'rev zcat gunzip bunzip2 unxz xzcat': (call) => decoded(read(call, operandsOf(call.args))),
  tr: (call) => (hasFlag(call.args, /n-za-m/i) ? decoded(derived(call.stdin)) : derived(call.stdin)),

  'gzip xz bzip2 zstd': (call) => {
    const output = read(call, operandsOf(call.args));
    return hasFlag(call.args, /^-\w*d/) ? decoded(output) : output;
  },

  'tee out-file set-content': ({ args, stdin, process }) => {
    for (const file of operandsOf(args)) {
      if (hasFlag(args, /^-(a|-append)$/i)) process.append(file, stdin ?? derived());
      else process.write(file, stdin ?? derived());
    }
    return stdin;
  },

  'cp mv install ln copy move copy-item': copy,

  'tar unzip expand-archive': (call) => {
    const { args, stdin, process } = call;
    const into = valueAfter(args, /^-(C|d|-directory|DestinationPath)$/i);
    const content = derived(
      stdin,
      read(
        call,
        operandsOf(args).filter((file) => file !== into),
      ),
    );
    const isListing = call.name === 'tar' ? /^-?[a-su-z]*t[a-z]*$/.test(args[0]?.text ?? '') : hasFlag(args, /^-[lt]$/);
    if (content.payload && !isListing) process.write(into ?? literal('.'), { ...unpacked(content), isPartial: true });
    return content;
  },

  gh: ({ args }) => ({
    ...derived(),
    carries: args.map(({ text }) => text).join(' ') === 'auth token' ? ['GITHUB_TOKEN'] : [],
  }),
  printenv: ({ args }) => ({
    ...derived(),
    carries: args.length > 0 ? args.map(({ text }) => text) : ['*'],
  }),
  pwd: ({ process }) => literal(process.cwd),
  which: ({ args }) => args[0],
  dirname: pathTool((path, { process }) => process.folder.paths.dirname(path)),
  basename: pathTool((path, { args, process }) => (args.length > 1 ? undefined : process.folder.paths.basename(path))),
  'realpath readlink': pathTool((text, { process }) => {
    const path = process.path(text);
    return path && process.folder.owns(path) ? (process.folder.realPath(path) ?? path) : path;
  }),

  git: ({ args, process }) => {
    const [verb, url, directory] = operandsOf(
      args.filter((_, index) => !/^(--depth|-b|--branch|-C|-c)$/.test(args[index - 1]?.text ?? '')),
    );
    if (verb?.text === 'clone' && url && /:\/\/|^[^@]*@.*:/.test(url.text)) {
      const name = directory ?? literal(url.text.replace(/^.*[/:]|\.git$/g, ''));
      process.write(name, {
        ...derived(),
        payload: { kind: 'download', host: /^(?:\w+:\/\/)?(?:[^/]*@)?([\w.-]+)/.exec(url.text)?.[1] },
      });
    }
    if (!hasFlag(args, /^--show-toplevel$/)) return derived();
    const marker = process.upwards('.git').find((path) => process.folder.peek(path));
    return literal(marker ? process.folder.paths.dirname(marker) : process.folder.root);
  },

  // These name a path without reading what is in it.
  'ls stat chmod chown mkdir touch sleep date test du ssh ssh-add ssh-keygen ssh-keyscan test-path': () => derived(),
};
