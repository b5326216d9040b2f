// Finds what is known about a name from a library or a language's built-ins.
import { memoize } from '../../model/helpers.ts';
import type { Language } from '../../model/launch.ts';
import { literal, UNKNOWN } from '../process/effects.ts';
import { dataCalls } from './data-calls.ts';
import { HOLDS_LOADERS, javascriptLoaders, pythonLoaders } from './loading-calls.ts';
import { parentOf, textCalls, variableOf } from './text-calls.ts';
import { type Handler, type Library, listOf, type Module, type Thing, unknownFrom } from './things.ts';

const anyOf = (names: string): string =>
  names
    .trim()
    .replace(/[.()?$]/g, '\\$&')
    .replaceAll('*', '.*')
    .split(/\s+/)
    .join('|');

/** The first entry that fits, found with one expression for all of them. */
function finder(...libraries: readonly Library[]): (api: string) => Handler | undefined {
  const entries = libraries.flatMap((library) => Object.entries(library));
  const pattern = new RegExp(`^(?:${entries.map(([names]) => `(${anyOf(names)})`).join('|')})$`);
  return (api) => entries[(pattern.exec(api)?.indexOf(api, 1) ?? 0) - 1]?.[1];
}

const moveAbout: Library = {
  'process.chdir os.chdir Deno.chdir contextlib.chdir zx.cd shelljs.cd': ({ args, module }) => {
    module.process.chdir(args[0]);
    module.session.movesAbout = true;
  },
};

const findersFor = memoize((language: Language) => {
  const loaders = language === 'python' ? pythonLoaders : javascriptLoaders;
  return { loader: finder(loaders), any: finder(loaders, moveAbout, textCalls, dataCalls) };
});

function lookUp({ language, session }: Module, api: string): { any: Handler | undefined; loads: boolean } {
  const key = `${language} ${api}`;
  const { any, loader } = findersFor(language);
  const found = session.handlers.get(key) ?? {
    any: any(api),
    loads: !api.endsWith(')') && (HOLDS_LOADERS.test(api) || loader(api) !== undefined),
  };
  session.handlers.set(key, found);
  return found;
}

export const handlerFor = (module: Module, api: string): Handler | undefined => lookUp(module, api).any;

/** Whether code can be loaded through this value. */
export const canLoad = (module: Module, { api }: Thing): boolean => api !== undefined && lookUp(module, api).loads;

const LONGEST_API = 80;
/** Ways to reach the same thing. */
const SAME_AS_PARENT = /^(default|promises|posix|href|pathname)$/;
const GLOBAL_OBJECT = /^(globalThis|global|window|self|builtins|__builtins__)$/;
/** What is said about an answer is not the answer. */
const ABOUT_DATA = /^(length|size|ok|status\w*|headers|returncode|exitCode|pid)$/;

/** A member of a value that the program did not build itself. */
export function libraryMember(module: Module, object: Thing, key: string): Thing {
  const { api: parent = '?', sink, payload, inputs, substituted, isCodes, isPackage } = object;
  if (SAME_AS_PARENT.test(key) && (parent !== '?' || key === 'href')) return object;
  if (/^(process\.env|os\.environ|Bun\.env)$/.test(parent) && !/^(get|copy|items|update|setdefault)$/.test(key))
    return variableOf(module.process, key);
  if (key === 'constructor' && object.invoke) return { ...unknownFrom([]), api: 'Function' };
  if (key === 'parent' && object.known) return parentOf(object, module.process);
  const api = GLOBAL_OBJECT.test(parent) ? key : `${parent.length > LONGEST_API ? '?' : parent}.${key}`;
  // Python's modules are members of whichever module imported them.
  const known =
    KNOWN_MEMBERS.get(api)?.(module, object) ??
    (module.language === 'python' && /^(subprocess|importlib|runpy|sys|os)$/.test(key)
      ? { ...unknownFrom([]), api: key }
      : undefined);
  return (
    known ?? {
      text: UNKNOWN,
      known: false,
      api,
      isPackage,
      sink,
      inputs,
      substituted,
      isCodes,
      payload: ABOUT_DATA.test(key) ? undefined : payload,
    }
  );
}

const stdin = ({ session }: Module): Thing => unknownFrom(session.stdin ? [session.stdin] : []);
const environment = (api: string) => (): Thing => ({ ...unknownFrom([]), api, carries: ['*'] });

const KNOWN_MEMBERS: ReadonlyMap<string, (module: Module, object: Thing) => Thing> = new Map(
  Object.entries({
    'process.execPath': () => literal('node'),
    'sys.executable': () => literal('python'),
    'path.sep': () => literal('/'),
    'path.delimiter': () => literal(':'),
    'os.pathsep': () => literal(':'),
    'os.sep': () => literal('/'),
    'os.pardir': () => literal('..'),
    'process.env': environment('process.env'),
    'os.environ': environment('os.environ'),
    'process.stdin': stdin,
    'sys.stdin': stdin,
    'process.argv': (module: Module) => argumentsOf(module, [literal('node')]),
    'sys.argv': (module: Module) => argumentsOf(module, []),
    'Path().parents': ({ process }: Module, path: Thing) => {
      const parents = [parentOf(path, process)];
      while (parents.length < 8) parents.push(parentOf(parents.at(-1), process));
      return listOf(parents);
    },
  }),
);

/** Binding takes none for granted, since a client or a wrapper may add more. */
function argumentsOf({ process, session }: Module, first: readonly Thing[]): Thing {
  const given = session.args.map((arg) => ({ ...arg, at: undefined, substituted: [arg.text] }));
  return process.trace.binding ? unknownFrom(given) : listOf([...first, ...given]);
}
