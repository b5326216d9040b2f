// Calls that build a path or a piece of text, which is how a program names what it loads.

import type { Process } from '../process/process.ts';
import { concat, either, literal, NOTHING, optionsOf, withText } from '../process/values.ts';
import {
  flattened,
  type Handler,
  type Library,
  type LibraryCall,
  listOf,
  membersOf,
  type Thing,
  unknownFrom,
} from './program-values.ts';

const isAbsolute = ({ text }: Thing): boolean => /^([\\/~]|[A-Za-z]:[\\/])/.test(text);

/** Downloaded text in a part of a path picks a file. It is not that file's content. */
function joinPath({ module }: LibraryCall, parts: readonly Thing[]): Thing {
  const segments = parts.map((part) => ({ ...module.named(part), payload: undefined, file: undefined }));
  return { ...concat(segments, '/'), api: 'Path()' };
}

/** A later absolute part starts the path anew. */
const resolvePath = (call: LibraryCall, parts: readonly Thing[]): Thing =>
  joinPath(call, parts.slice(Math.max(0, parts.findLastIndex(isAbsolute))));

const cwdOf = ({ module }: LibraryCall): Thing => literal(module.process.cwd);

function absolute(call: LibraryCall, parts: readonly Thing[]): Thing {
  const path = resolvePath(call, parts);
  return isAbsolute(path) || path.text.startsWith('$') ? path : joinPath(call, [cwdOf(call), path]);
}

export function parentOf(path: Thing | undefined, { folder }: Process): Thing {
  if (!path?.known) return NOTHING;
  const tidy = folder.paths.join(path.text, '.');
  return { ...literal(folder.paths.dirname(tidy)), api: 'Path()' };
}

const withoutScheme = (url: Thing): Thing => withText(url, (text) => text.replace(/^file:\/\//, ''));

export const temporaryPath = (call: LibraryCall): Thing =>
  joinPath(call, [literal('/tmp'), call.module.named(NOTHING, 'temporary')]);

/** Fills the places that a pattern finds, in order. */
function fill(call: LibraryCall, template: Thing, place: RegExp, values: readonly Thing[]): Thing {
  if (!template.known) return unknownFrom([template, ...values]);
  let next = 0;
  const parts = template.text.split(place).map((part, index) => {
    if (index % 2 === 0) return literal(part);
    const key = /\b\w+(?=[})!:])/.exec(part)?.[0];
    const value = key === undefined ? values[next++] : (call.option(key) ?? values[Number(key)]);
    return call.module.named(value ?? unknownFrom(values));
  });
  return concat(parts);
}

const sameText: Handler = ({ receiver }) => ({ ...receiver, items: undefined, fields: undefined });
const firstArgument: Handler = ({ args }) => args[0];

export const textCalls: Library = {
  'path.join': (call) => joinPath(call, call.args),
  'path.resolve os.path.abspath os.path.realpath fs.realpathSync fs.realpath': (call) => absolute(call, call.args),
  '/ os.path.join Path pathlib.Path pathlib.PurePath pathlib.PosixPath': (call) =>
    call.args.length > 0 ? resolvePath(call, call.args) : cwdOf(call),
  '*.joinpath': (call) => resolvePath(call, [call.receiver, ...call.args]),
  'Path().resolve Path().absolute': (call) => absolute(call, [call.receiver]),
  'Path().with_name': (call) => joinPath(call, [parentOf(call.receiver, call.module.process), ...call.args]),
  'path.dirname os.path.dirname': ({ args, module }) => parentOf(args[0], module.process),
  'process.chdir os.chdir Deno.chdir contextlib.chdir zx.cd shelljs.cd': ({ args, module }) =>
    module.process.chdir(args[0]),
  'process.cwd os.getcwd *Path.cwd Deno.cwd': (call) => ({ ...cwdOf(call), api: 'Path()' }),
  'os.homedir *Path.home': () => ({ ...literal('~'), api: 'Path()' }),
  'os.tmpdir tempfile.gettempdir': () => literal('/tmp'),
  'fs.mkdtempSync fs.mkdtemp tempfile.mkdtemp tempfile.mktemp tempfile.TemporaryDirectory': temporaryPath,

  'URL url.URL': (call) => {
    const [target, base] = call.args;
    if (!target || !base || /^\w+:/.test(target.text)) return target && { ...withoutScheme(target), api: 'URL()' };
    const directory = base.text.endsWith('/') || base.text.includes('://') ? base : parentOf(base, call.module.process);
    return { ...resolvePath(call, [directory, target]), api: 'URL()' };
  },
  'url.fileURLToPath': ({ args }) => args[0] && withoutScheme(args[0]),
  'url.pathToFileURL': (call) => ({ ...absolute(call, call.args), api: 'URL()' }),

  'String str os.fspath os.path.normpath os.path.expanduser path.normalize shlex.quote shutil.which which.sync textwrap.dedent Promise.resolve util.promisify Object.freeze list tuple compile *.toWeb *.fromWeb os.fdopen Promise.all':
    firstArgument,
  // What compilers wrap around an import.
  '__importDefault __importStar __toESM _interopRequireDefault _interopRequireWildcard _interopDefault': firstArgument,
  'Object.getPrototypeOf': ({ args }) => (args[0]?.invoke ? args[0] : undefined),
  enumerate: ({ args: [list] }) =>
    list?.items && { ...unknownFrom([list]), element: listOf([NOTHING, either(list.items)]) },
  'glob.glob glob.iglob glob.globSync glob.sync fs.globSync': ({ args: [pattern] }) =>
    pattern?.text.startsWith('~') ? listOf([pattern]) : undefined,
  ',': ({ args }) => args.at(-1),
  '*.toString *.as_posix *.expanduser *.bind *.__enter__': sameText,
  '*.trim *.strip *.rstrip': ({ receiver, args }) =>
    args.length > 0 ? undefined : withText(receiver, (text) => text.trim()),

  // This is taken for escaping, which leaves the text's structure as it was.
  '?.replace ?.replaceAll': ({ receiver }) => (/\s/.test(receiver.text) ? { ...receiver, known: false } : undefined),

  '%': (call) => {
    const [template, values] = call.args;
    return template && values && fill(call, template, /(%(?:\(\w+\))?[-\d.]*[a-z])/, values.items ?? [values]);
  },
  '*.format': (call) => fill(call, call.receiver, /(\{[^{}]*\})/, call.args),

  '*.join': ({ receiver, args: [argument], module }) => {
    const [list, separator] =
      module.language === 'python' ? [argument, receiver] : [receiver, argument ?? literal(',')];
    const items = separator.known ? list?.items?.map((item) => module.named(item)) : undefined;
    if (!items) return unknownFrom([receiver, list ?? NOTHING]);
    return { ...concat(items, separator.text), isCodes: list?.isCodes };
  },
  '*.concat': ({ receiver, args }) => receiver.items && listOf([...receiver.items, ...flattened(args)]),

  'shlex.split *.split': ({ api, receiver, args: [first] }) => {
    const line = api === 'shlex.split' ? first : (first?.text ?? ' ') === ' ' ? receiver : undefined;
    if (!line || line.options || (!line.known && !/\s/.test(line.text))) return undefined;
    const words = line.text.match(/(?:'[^']*'|"[^"]*"|[^\s'"])+/g) ?? [];
    const plain = { ...line, payload: undefined };
    return listOf(words.map((word) => ({ ...plain, text: word.replace(/['"]/g, ''), known: !word.includes('$') })));
  },

  'os.getenv os.environ.get Deno.env.get': ({ args: [name, fallback], module }) => {
    const value = variablesOf(module.process, name ?? NOTHING);
    return fallback && !value.known ? either([...optionsOf(fallback), value]) : value;
  },

  // These give back what they were given in another form, credentials included.
  'JSON.stringify json.dumps dict Buffer.concat Object.keys Object.fromEntries os.environ.items os.environ.values URLSearchParams urllib.parse.urlencode encodeURIComponent btoa base64.b64encode *.encode os.environ.copy':
    ({ receiver, args }) => ({ ...unknownFrom([receiver, ...args]), file: receiver.file }),
  'Object.entries Object.values': ({ method, args: [record] }) => record && membersOf(record, method),
};

/** Any of the variables that a name can stand for. */
export const variablesOf = (process: Process, name: Thing): Thing =>
  either(optionsOf(name).map(({ known, text }) => (known ? variableOf(process, text) : NOTHING)));

/** One of the launch's variables, or else one of the user's. */
export function variableOf({ variables }: Process, name: string): Thing {
  const value = variables.get(name);
  if (value) return { ...value, at: undefined, isGiven: true };
  return /^(HOME|USERPROFILE)$/.test(name) ? literal('~') : { text: `\${${name}}`, known: false, carries: [name] };
}
