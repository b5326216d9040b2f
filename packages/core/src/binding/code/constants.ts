// What an expression of a JavaScript or Python program stands for, as far as literals say.

import { libraryName } from '../../lookup/javascript-modules.ts';
import { MOST_COMBINATIONS, unique } from '../../model/collections.ts';
import { type Expression, type ExpressionOf, NO_VALUE } from '../../syntax/program-tree.ts';
import { choices, GAP, joined, reference, withGaps } from '../site/words.ts';
import { keyOf, type Names, UNKNOWN, type Variable } from './names.ts';

export const IMPORTS =
  /^(import|require|__require|(module|require\.main|process\.mainModule)\.require|process\.getBuiltinModule|importScripts|(importlib\.)?__import__|importlib\.import_module)$/;
/** These give back their first argument, as far as loading goes. The comma gives its last. */
export const SEE_THROUGH =
  /^(,|String|str|os\.fspath|os\.path\.(normpath|expanduser)|path\.normalize|url\.fileURLToPath|shlex\.quote|shutil\.which|util\.promisify|Object\.freeze|list|__import[A-Z]\w+|__toESM|_interop\w+)$/;
/** Compilers define these in each file, and they are known by name. So is `$`, which a plugin is handed. */
const BY_NAME = /^__(import[A-Z]|toESM|require$)|^_interop|^\$$/;
const MOST_VALUES = 4 * MOST_COMBINATIONS;

const CWD = reference('PWD');
const isRooted = (path: string): boolean => /^([\\/~\0]|[A-Za-z]:[\\/])/.test(path);
/** A step that starts at a root takes the place of those before it. */
const resolved = (parts: readonly string[][]): string[] =>
  choices(parts, GAP).map((steps) =>
    steps.reduce(
      (path, step, at) => (at === 0 || (isRooted(step) && !step.startsWith(GAP)) ? step : `${path}/${step}`),
      '',
    ),
  );

export class Constants {
  /** Inline code has no file, and counts from the working directory. */
  constructor(
    private readonly names: Names,
    private readonly file = `${CWD}/-`,
  ) {}

  /** How a value is reached from a library or a built-in, as in `child_process.exec`. */
  readonly apis: (value: Expression) => string[] = this.flow<string>([], (node) => {
    if (node.kind === 'name')
      return [node.name, ...this.names.starred.flatMap(this.apis).map((api) => api.replace(/\*$/, node.name))];
    const key = keyOf(node);
    // That of any function is `Function`, or its asynchronous twin.
    if (node.kind === 'member' && key === 'constructor') return this.apis(node.object).includes('this') ? [] : [key];
    if (node.kind === 'member' && key)
      return this.apis(node.object).flatMap((api) => {
        if (/^(default|promises|posix)$/.test(key)) return api;
        if (/^(globalThis|global|window|self|builtins|__builtins__)$/.test(api)) return key;
        return api.length < 80 ? `${api}.${key}` : [];
      });
    const callees = node.kind === 'call' ? this.apis(node.callee) : [];
    if (callees.includes('module.createRequire')) return ['require'];
    if (node.kind !== 'call' || !callees.some((api) => IMPORTS.test(api))) return [];
    const names = joined(node.args.slice(0, callees.includes('import') ? 2 : 1).map(this.texts), '.');
    return names.filter((name) => !/^[./]|\0/.test(name)).map(libraryName);
  });

  /** The texts that a value can be. A path keeps its `..`. */
  readonly texts: (value: Expression) => string[] = this.flow<string>([GAP], (node) => {
    if (node.kind === 'text' || node.kind === 'number') return [withGaps(node.value)];
    if (node.kind === 'join') return joined(node.parts.map(this.texts));
    const [api = ''] = this.apis(node.kind === 'call' ? node.callee : node);
    if (/^(__file(name)?(__)?|import\.meta\.(url|filename|path))$/.test(api)) return [this.file];
    if (/^(__dirname|import\.meta\.dir(name)?)$/.test(api)) return [`${this.file}/..`];
    if (/^(process\.cwd|os\.getcwd|pathlib\.Path\.cwd)$/.test(api)) return [CWD];
    if (/^(os\.homedir|pathlib\.Path\.home)$/.test(api)) return ['~'];
    if (/^(process\.execPath|sys\.executable)$/.test(api)) return [api === 'sys.executable' ? 'python' : 'node'];
    if (NO_VALUE.test(api)) return [];
    if (/^(path\.delimiter|os\.pathsep|(os|path)\.sep)$/.test(api)) return [api.endsWith('.sep') ? '/' : ':'];
    if (node.kind === 'member') return this.textsOfMember(node, api);
    return node.kind === 'call' ? this.textsOfCall(node, api) : [GAP];
  });

  /** The expressions that a value can be, without the names in between. */
  readonly shapes: (value: Expression) => Expression[] = this.flow([UNKNOWN], (node) => [node]);

  /** The words that an argument can stand for: a list's items, or itself. */
  words(value: Expression): string[][] {
    const more = this.names.variables.get(value)?.isExtended ? [GAP] : [];
    return this.shapes(value)
      .flatMap((node) => choices((node.kind === 'list' ? node.parts : [node]).map(this.texts), GAP))
      .map((words) => [...words, ...more]);
  }

  private textsOfMember(node: ExpressionOf<'member'>, api: string): string[] {
    const { object, key } = node;
    if (/^(process\.env|os\.environ)\.\w+$/.test(api)) return [reference(keyOf(node))];
    if (key.kind === 'number' && object.kind === 'member' && keyOf(object) === 'parents')
      return joined([this.texts(object.object), ['/..'.repeat(Math.min(Number(key.value), 99) + 1)]]);
    if (keyOf(node) === 'parent') return joined([this.texts(object), ['/..']]);
    return /^(href|pathname)$/.test(keyOf(node)) ? this.texts(object) : [GAP];
  }

  private textsOfCall({ callee, args }: ExpressionOf<'call'>, api: string): string[] {
    const [first = [GAP], second] = args.slice(0, 2).map(this.texts);
    if (/^(os\.getenv|os\.environ\.get)$/.test(api))
      return [...first.map((name) => (/^\w+$/.test(name) ? reference(name) : GAP)), ...(second ?? [])];
    if (api === 'path.join') return joined(args.map(this.texts), '/');
    if (/^(\/|os\.path\.join|pathlib\.Path)$/.test(api)) return resolved(args.map(this.texts));
    if (/^(path\.resolve|os\.path\.(abs|real)path|url\.pathToFileURL)$/.test(api))
      return resolved(args.map(this.texts)).map((path) => (isRooted(path) ? path : `${CWD}/${path}`));
    if (/^(os\.)?path\.dirname$/.test(api)) return joined([first, ['/..']]);
    if (/^(url\.)?URL$/.test(api)) {
      const directories = second?.map((base) => (base.endsWith('/') ? base : `${base}/..`));
      // An address that ends in a dot step names a directory, and so gets a final slash.
      return directories ? resolved([directories, first.map((step) => step.replace(/(^|\/)\.\.?$/, '$&/'))]) : first;
    }
    if (/^(require|import\.meta)\.resolve$/.test(api))
      return first.map((name) => `${this.file}/../${name.startsWith('.') ? '' : 'node_modules/'}${name}`);
    const keepsText = /^(resolve|absolute|toString|as_posix|expanduser)$/.test(keyOf(callee)) && args.length === 0;
    return keepsText && callee.kind === 'member' ? this.texts(callee.object) : [GAP];
  }

  /** Looks through names and choices. A value that depends on itself is `unknown` there. */
  private flow<T>(unknown: T[], leaf: (value: Expression) => T[]): (value: Expression) => T[] {
    const known = new Map<Expression | Variable, T[]>();
    const remembered = (key: Expression | Variable, compute: () => T[]): T[] => {
      if (!known.has(key)) {
        known.set(key, unknown);
        const found = unique(compute());
        known.set(key, found.length > MOST_VALUES ? [...found.slice(0, MOST_VALUES), ...unknown] : found);
      }
      return known.get(key) ?? unknown;
    };
    const of = (node: Expression): T[] => {
      const { variables } = this.names;
      const variable = node.kind === 'name' && !BY_NAME.test(node.name) ? variables.get(node) : undefined;
      if (variable?.values.length) return remembered(variable, () => variable.values.flatMap(of));
      if (variable?.isDeclared) return unknown;
      if (node.kind === 'either' || node.kind === 'fallback') return node.parts.flatMap(of);
      if (node.kind === 'assign') return of(node.value);
      if (node.kind === 'element')
        return this.shapes(node.value).flatMap((list) =>
          // An empty list that is gone through is filled somewhere else.
          list.kind === 'list' && list.parts.length > 0 && !variables.get(node.value)?.isExtended
            ? list.parts.flatMap(of)
            : unknown,
        );
      if (node.kind !== 'call') return leaf(node);
      return remembered(node, () => {
        const [api = ''] = this.apis(node.callee);
        return SEE_THROUGH.test(api) ? of(node.args.at(api === ',' ? -1 : 0) ?? UNKNOWN) : leaf(node);
      });
    };
    return of;
  }
}
