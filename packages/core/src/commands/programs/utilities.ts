// Everyday commands, as far as data passes through them.
import { concat, derived, literal, type Value } from '../process/effects.ts';
import type { Call, Program } from '../process/process.ts';
import { hexEscapes } from '../shell/words.ts';

const operandsOf = (args: readonly Value[]): Value[] => args.filter(({ text }) => !text.startsWith('-'));
const hasFlag = (args: readonly Value[], flag: RegExp): boolean => args.some(({ text }) => flag.test(text));

function read({ stdin, process }: Call, files: readonly Value[]): Value {
  for (const file of files) process.reads({ ...file, text: file.text.replace(/^if=/, '') });
  return derived(stdin, ...files.map((file) => process.written(file)));
}

const decoded = (input: Value): Value => ({ ...input, payload: input.payload ?? { kind: 'decode' } });

const pathTool =
  (change: (path: string, call: Call) => string | undefined): Program =>
  (call) => {
    const [path] = operandsOf(call.args);
    const text = path?.known ? change(path.text, call) : undefined;
    return text === undefined ? undefined : literal(text);
  };

/** A value after a flag, as in `--kubeconfig FILE`, tells a tool which of its own files to use. A bare path hands it over. */
export const unknownProgram: Program = (call) => {
  const { args, process } = call;
  const bare = args.filter(({ text }, index) => !text.startsWith('-') && !/^-[^=]*$/.test(args[index - 1]?.text ?? ''));
  read(call, bare);
  if (!process.origin.via) process.trace.notCovered.add('installed programs and packages');
};

export const utilities: Record<string, Program> = {
  'echo printf write-output write-host': ({ name, args }) => {
    const words =
      name === 'printf' && /^%[sb](\\n)?$/.test(args[0]?.text ?? '')
        ? args.slice(1)
        : args.filter(({ text }) => !/^-[neE]+$/.test(text));
    const output = { ...concat(words, ' '), at: undefined };
    return hexEscapes(output.text) ? decoded(output) : { ...output, text: `${output.text.replaceAll('\\n', '\n')}\n` };
  },

  'cat type get-content gc': (call) => {
    const files = operandsOf(call.args);
    const [only] = files;
    const output = read(call, files);
    if (!only) return call.stdin;
    return files.length === 1 ? (call.process.written(only) ?? { ...output, file: only }) : output;
  },

  'head tail less more strings od hexdump dd sort cut wc zip 7z scp rsync': (call) =>
    read(
      call,
      operandsOf(call.args).filter((file) => call.args[call.args.indexOf(file) - 1]?.text !== '-i'),
    ),

  // The first operand is a pattern or a program, where a path is only text.
  'grep egrep fgrep rg sed awk jq yq findstr select-string': (call) =>
    call.name.endsWith('grep') && hasFlag(call.args, /^-\w*q/)
      ? literal('')
      : read(
          call,
          operandsOf(call.args)
            .slice(1)
            .filter((file) => call.args[call.args.indexOf(file) - 1]?.text !== '-e'),
        ),

  'base64 base32 basenc xxd uudecode': (call) => {
    const output = read(call, operandsOf(call.args));
    return call.name === 'uudecode' || hasFlag(call.args, /^(-(?=[a-zD]*$).*[dDr].*|--d\w*)$/)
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
    for (const file of operandsOf(args)) process.write(file, stdin ?? derived());
    return stdin;
  },

  'cp mv install ln copy move copy-item': (call) => {
    const files = operandsOf(call.args);
    const target = files.pop();
    const content = read({ ...call, stdin: undefined }, files);
    if (target && content.payload) call.process.write(target, content);
  },

  'tar unzip expand-archive': (call) => {
    const content = read(call, operandsOf(call.args));
    const into = call.args.find((_, index) => /^-(C|d)$/.test(call.args[index - 1]?.text ?? ''));
    if (content.payload) call.process.write(into ?? literal('.'), content);
    return content;
  },

  gh: ({ args }) => ({
    ...derived(),
    carries: args.map(({ text }) => text).join(' ') === 'auth token' ? ['GITHUB_TOKEN'] : [],
  }),
  printenv: ({ args }) => ({ ...derived(), carries: args.length > 0 ? args.map(({ text }) => text) : ['*'] }),
  pwd: ({ process }) => literal(process.cwd),
  which: ({ args }) => args[0],
  dirname: pathTool((path, { process }) => process.folder.paths.dirname(path)),
  basename: pathTool((path, { process }) => process.folder.paths.basename(path)),
  'realpath readlink': pathTool((path, { process }) => process.path(path)),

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
  'ls stat chmod chown mkdir touch rm test du ssh ssh-add ssh-keygen ssh-keyscan test-path': () => derived(),
};
