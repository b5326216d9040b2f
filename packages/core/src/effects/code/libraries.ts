// Finds what is known about a name from a library or a language's built-ins.

import { memoize } from '../../model/helpers.ts';
import type { Language } from '../../model/launch.ts';
import { literal, NOTHING, UNKNOWN } from '../process/effects.ts';
import { dataCalls } from './data-calls.ts';
import { javascriptLoaders, pythonLoaders } from './loading-calls.ts';
import { parentOf, textCalls, variableOf } from './text-calls.ts';
import { type Handler, type Library, listOf, type Module, type Thing, unknownFrom } from './things.ts';

/** The first entry that fits. One expression for all of the names would take longer to compile than a scan spends here. */
function finder(...libraries: readonly Library[]): (api: string) => Handler | undefined {
  const entries = libraries.flatMap((library) => Object.entries(library));
  const exact = new Map<string, number>();
  const wild: { parts: string[]; index: number }[] = [];
  entries.forEach(([names], index) => {
    for (const name of names.trim().split(/\s+/)) {
      if (name.includes('*')) wild.push({ parts: name.split('*'), index });
      else if (!exact.has(name)) exact.set(name, index);
    }
  });
  return (api) => {
    const named = exact.get(api) ?? entries.length;
    const fitting = wild.find(({ parts, index }) => index < named && fits(parts, api));
    return entries[fitting?.index ?? named]?.[1];
  };
}

/** Whether the name is these parts in order, with anything but a line break between them. */
function fits(parts: readonly string[], name: string): boolean {
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  if (!name.startsWith(first) || !name.endsWith(last) || /[\n\r\u2028\u2029]/.test(name)) return false;
  let at = first.length;
  for (const part of parts.slice(1, -1)) {
    const found = name.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return at <= name.length - last.length;
}

const finderFor = memoize((language: Language) =>
  finder(language === 'python' ? pythonLoaders : javascriptLoaders, textCalls, dataCalls),
);

export function handlerFor({ language, session: { handlers } }: Module, api: string): Handler | undefined {
  const key = `${language} ${api}`;
  if (!handlers.has(key)) handlers.set(key, finderFor(language)(api));
  return handlers.get(key);
}

const LONGEST_API = 80;
/** Ways to reach the same thing. */
const SAME_AS_PARENT = /^(default|promises|posix|href|pathname)$/;
const GLOBAL_OBJECT = /^(globalThis|global|window|self|builtins|__builtins__)$/;
/** What is said about an answer is not the answer. */
const ABOUT_DATA = /^(length|size|ok|status\w*|headers|returncode|exitCode|pid)$/;

/** A member of a value that the program did not build itself. */
export function libraryMember(module: Module, object: Thing, key: string): Thing {
  const { api: parent = '?', sink, payload, isCodes } = object;
  if (SAME_AS_PARENT.test(key) && (parent !== '?' || key === 'href')) return object;
  if (/^(process\.env|os\.environ|Bun\.env)$/.test(parent) && !/^(get|copy|items|update|setdefault)$/.test(key))
    return variableOf(module.process, key);
  if (key === 'constructor' && object.invoke) return { ...NOTHING, api: 'Function' };
  if (key === 'parent' && object.known) return parentOf(object, module.process);
  const api = GLOBAL_OBJECT.test(parent) ? key : `${parent.length > LONGEST_API ? '?' : parent}.${key}`;
  // Python's modules are members of whichever module imported them.
  const known =
    KNOWN_MEMBERS.get(api)?.(module, object) ??
    (module.language === 'python' && /^(subprocess|importlib|runpy|sys|os)$/.test(key)
      ? { ...NOTHING, api: key }
      : undefined);
  return (
    known ?? { text: UNKNOWN, known: false, api, sink, isCodes, payload: ABOUT_DATA.test(key) ? undefined : payload }
  );
}

const stdin = ({ session }: Module): Thing => unknownFrom(session.stdin ? [session.stdin] : []);
const environment = (api: string) => (): Thing => ({ ...NOTHING, api, carries: ['*'] });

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

const argumentsOf = ({ session }: Module, first: readonly Thing[]): Thing =>
  listOf([...first, ...session.args.map((arg) => ({ ...arg, at: undefined, isGiven: true }))]);
