// Finds what is known about a name from a library or a language's built-ins.

import { byEachName } from '../../model/collections.ts';
import type { Language } from '../../model/launch.ts';
import { memoize, memoizeFor } from '../../model/memoize.ts';
import { literal, NOTHING, privateIn, UNKNOWN } from '../process/values.ts';
import { dataCalls } from './data-calls.ts';
import { javascriptLoaders, pythonLoaders } from './loading-calls.ts';
import { privateCalls } from './private-calls.ts';
import { type CallSite, type LibraryCall, listOf, type Module, type Thing, unknownFrom } from './program-values.ts';
import { parentOf, textCalls, variableOf } from './text-calls.ts';

/** A name has a `*` in one place, and may have another at its end. */
function fits([start = '', rest = '', more]: readonly string[], api: string): boolean {
  if (!api.startsWith(start)) return false;
  return more === undefined
    ? api.endsWith(rest) && api.length >= start.length + rest.length
    : api.includes(rest, start.length);
}

/** One expression for all of the names would take longer to compile than a scan spends here. */
const finderFor = memoize((language: Language) => {
  const named = byEachName(
    language === 'python' ? pythonLoaders : javascriptLoaders,
    textCalls,
    privateCalls,
    dataCalls,
  );
  const wild = [...named].flatMap(([name, handler]) => (name.includes('*') ? { parts: name.split('*'), handler } : []));
  return (api: string) => named.get(api) ?? wild.find(({ parts }) => fits(parts, api))?.handler;
});

export const handlerFor = memoizeFor(({ language }: Module, api) => finderFor(language)(api));

export function libraryCall(
  { receiver, module, process, setReceiver }: CallSite,
  api: string,
  allArgs: readonly Thing[],
): LibraryCall {
  const options = allArgs.findLast((arg) => arg.fields && !arg.api)?.fields;
  const option = (...names: readonly string[]) => names.map((name) => options?.get(name)).find(Boolean);
  const args = allArgs.filter(({ isKeywords }) => !isKeywords);
  return {
    receiver,
    module,
    process,
    setReceiver,
    api,
    method: api.slice(api.lastIndexOf('.') + 1),
    args,
    allArgs,
    option,
  };
}

const LONGEST_API = 80;
/** Ways to reach the same thing. */
const SAME_AS_PARENT = /^(default|promises|posix|href|pathname)$/;
const GLOBAL_OBJECT = /^(globalThis|global|window|self|builtins|__builtins__)$/;
/** What is said about an answer is not the answer. */
const ABOUT_DATA = /^(length|size|ok|status\w*|headers|returncode|exitCode|pid)$/;

/** Built-ins whose `constructor` is `Function`. */
const A_FUNCTION =
  /^(Function(\.prototype)?|Object|Array|String|Number|eval|require|setTimeout)$|\.(constructor|map|filter|flat|fill|find|at|sort|toString|log|call|apply|bind)$/;

/** A member of a value that the program did not build itself. */
export function libraryMember(module: Module, object: Thing, key: string): Thing {
  const { api: parent = '?', sink, payload, isCodes } = object;
  if (SAME_AS_PARENT.test(key) && (parent !== '?' || key === 'href')) return object;
  if (/^(process\.env|os\.environ|Bun\.env)$/.test(parent) && !/^(get|copy|items|values|update|setdefault)$/.test(key))
    return variableOf(module.process, key);
  if (key === 'constructor' && (object.invoke || A_FUNCTION.test(parent))) return { ...NOTHING, api: 'Function' };
  if (key === '__proto__' && object.invoke) return object;
  if (key === 'parent' && object.known) return parentOf(object, module.process);
  const api = GLOBAL_OBJECT.test(parent) ? key : `${parent.length > LONGEST_API ? '?' : parent}.${key}`;
  const known = KNOWN_MEMBERS.get(api)?.(module, object);
  if (known) return known;
  // Python's modules are members of whichever module imported them.
  if (module.language === 'python' && /^(subprocess|importlib|runpy|sys|os)$/.test(key))
    return { ...NOTHING, api: key };
  return {
    text: UNKNOWN,
    known: false,
    api,
    sink,
    isCodes,
    carries: privateIn(object, key),
    payload: ABOUT_DATA.test(key) ? undefined : payload,
  };
}

const argumentsOf = ({ session }: Module): Thing[] =>
  session.args.map((arg) => ({ ...arg, at: undefined, isGiven: true }));

const KNOWN_MEMBERS = byEachName<(module: Module, object: Thing) => Thing>({
  'process.execPath': () => literal('node'),
  'sys.executable': () => literal('python'),
  'path.sep os.sep': () => literal('/'),
  'path.delimiter os.pathsep': () => literal(':'),
  'os.pardir': () => literal('..'),
  'process.env': () => ({ ...NOTHING, api: 'process.env', carries: ['*'] }),
  'os.environ': () => ({ ...NOTHING, api: 'os.environ', carries: ['*'] }),
  'process.stdin sys.stdin': ({ session }) => unknownFrom([session.stdin ?? NOTHING]),
  'Bun.stdin.json Bun.stdin.text': ({ session }) => ({
    ...NOTHING,
    invoke: () => unknownFrom([session.stdin ?? NOTHING]),
  }),
  'process.argv': (module) => listOf([literal('node'), ...argumentsOf(module)]),
  'sys.argv': (module) => listOf(argumentsOf(module)),
  'Path().parents': ({ process }, path) => {
    const parents = [parentOf(path, process)];
    while (parents.length < 8) parents.push(parentOf(parents.at(-1), process));
    return listOf(parents);
  },
});
