// What the names in a JavaScript or Python program stand for, as far as literals say. Order and control flow are ignored:
// a name has every value that the program gives it anywhere.

import { libraryName } from '../../lookup/javascript-modules.ts';
import { MOST_COMBINATIONS, unique } from '../../model/helpers.ts';
import type { Expression, ExpressionOf, ProgramTree } from '../../syntax/program-tree.ts';
import { choices, GAP, joined, withGaps } from '../site/words.ts';

interface Variable {
  readonly values: Placed[];
  readonly calls: Placed<ExpressionOf<'call'>>[];
  /** It stands somewhere other than in a call's first place. */
  isHandedOn?: boolean;
  /** It is a list that is added to at the end. */
  isExtended?: boolean;
}

interface Scope {
  readonly names: ReadonlySet<string>;
  readonly outer?: Scope;
  readonly variables: Map<string, Variable>;
}

export interface Placed<E = Expression> {
  readonly node: E;
  readonly scope: Scope;
}

const UNKNOWN: Expression = { from: 0, to: 0, kind: 'other', parts: [] };
const NOWHERE: Placed = { node: UNKNOWN, scope: { names: new Set(), variables: new Map() } };
/** These give back their first argument, as far as loading goes. */
const SEE_THROUGH =
  /^(String|str|os\.fspath|os\.path\.(normpath|expanduser)|path\.normalize|url\.fileURLToPath|shlex\.quote|shutil\.which|util\.promisify|Object\.freeze|list|__import[A-Z]\w+|__toESM|_interop\w+)$/;
/** Compilers define these in each file, and they are known by name. So is `$`, which a plugin is handed. */
const BY_NAME = /^__(import[A-Z]|toESM|require$)|^_interop|^\$$/;

/** Stands for one of the launch's variables, which differ between the launches that share a file. */
const variable = (name: string): string => `\0${name}\0`;
const isRooted = (path: string): boolean => /^([\\/~\0]|[A-Za-z]:[\\/])/.test(path);

export class Constants {
  readonly calls: Placed<ExpressionOf<'call'>>[] = [];
  /** The values that go where names are not followed: into a call, a list, a record or a caller. */
  readonly handedOn: Placed[] = [];
  /** Each key of a record or an assigned member, with its value. */
  readonly members: { key: string; value: Placed; target?: Placed }[] = [];
  private readonly functions: { node: ExpressionOf<'function'>; scope: Scope; owner: Variable | undefined }[] = [];
  private readonly starred: Placed[] = [];
  private readonly top: Scope;

  /** `file` is undefined for inline code. With `sharesTop`, other code can call the functions at its top. */
  constructor(
    tree: ProgramTree,
    private readonly file: string | undefined,
    sharesTop: boolean,
  ) {
    this.top = { names: tree.names, variables: new Map() };
    for (const statement of tree.statements) this.collect(statement, this.top);
    for (const { node, scope, owner } of this.functions) {
      const calls = owner && !owner.isHandedOn && !(sharesTop && scope.outer === this.top) ? owner.calls : [];
      const isSpeltOut =
        calls.length > 0 &&
        calls.every((call) =>
          call.node.args.every((arg) => arg.kind !== 'spread' && !(arg.kind === 'record' && arg.role)),
        );
      node.parameters.forEach((parameter, index) => {
        const given = isSpeltOut
          ? calls.flatMap((call) =>
              call.node.args.slice(index, index + 1).map((arg) => ({ node: arg, scope: call.scope })),
            )
          : [NOWHERE];
        for (const value of parameter.kind === 'assign' && given.length === 0 ? [undefined] : given)
          this.assign(parameter, scope, value);
      });
    }
  }

  /** How a value is reached from a library or a built-in, as in `child_process.exec`. */
  readonly apis: (value: Placed) => string[] = this.flow<string>([], ({ node, scope }) => {
    if (node.kind === 'name')
      return [node.name, ...this.starred.flatMap(this.apis).map((api) => api.replace(/\*$/, node.name))];
    if (node.kind === 'member' && node.key.kind === 'text') {
      const key = node.key.value;
      return this.apis({ node: node.object, scope }).flatMap((api) => {
        if (/^(default|promises|posix)$/.test(key)) return api;
        return /^(globalThis|global|window|self|builtins|__builtins__)$/.test(api)
          ? key
          : api.length < 80
            ? `${api}.${key}`
            : [];
      });
    }
    const callees = node.kind === 'call' ? this.apis({ node: node.callee, scope }) : [];
    if (callees.includes('module.createRequire')) return ['require'];
    if (node.kind !== 'call' || !callees.some((api) => IMPORTS.test(api))) return [];
    const names = node.args.slice(0, callees.includes('import') ? 2 : 1).map((arg) => this.texts({ node: arg, scope }));
    return joined(names, '.')
      .filter((name) => !/^[./]|\0/.test(name))
      .map(libraryName);
  });

  /** The texts that a value can be. A path keeps its `..`. */
  readonly texts: (value: Placed) => string[] = this.flow<string>([GAP], ({ node, scope }) => {
    const of = (part: Expression): string[] => this.texts({ node: part, scope });
    const file = this.file ?? `${variable('PWD')}/-`;
    if (node.kind === 'text' || node.kind === 'number') return [withGaps(node.value)];
    if (node.kind === 'join') return joined(node.parts.map(of));
    const [api = ''] = this.apis({ node: node.kind === 'call' ? node.callee : node, scope });
    if (/^(__file(name)?(__)?|import\.meta\.(url|filename|path))$/.test(api)) return [file];
    if (/^(__dirname|import\.meta\.dir(name)?)$/.test(api)) return [`${file}/..`];
    if (/^(process\.cwd|os\.getcwd|pathlib\.Path\.cwd)$/.test(api)) return [variable('PWD')];
    if (/^(os\.homedir|pathlib\.Path\.home)$/.test(api)) return ['~'];
    if (/^(process\.execPath|sys\.executable)$/.test(api)) return [api === 'sys.executable' ? 'python' : 'node'];
    if (/^(undefined|null|None)$/.test(api)) return [];
    if (/^(path\.delimiter|os\.pathsep|(os|path)\.sep)$/.test(api)) return [api.endsWith('.sep') ? '/' : ':'];
    if (node.kind === 'member') {
      const key = node.key.kind === 'text' ? node.key.value : '';
      if (/^(process\.env|os\.environ)\.\w+$/.test(api)) return [variable(key)];
      if (node.key.kind === 'number' && node.object.kind === 'member' && of(node.object.key).join() === 'parents')
        return joined([of(node.object.object), ['/..'.repeat(Math.min(Number(node.key.value), 99) + 1)]]);
      return /^(parent|href|pathname)$/.test(key) ? joined([of(node.object), [key === 'parent' ? '/..' : '']]) : [GAP];
    }
    if (node.kind !== 'call') return [GAP];
    const [first = [GAP], second] = node.args.slice(0, 2).map(of);
    const method = node.callee.kind === 'member' ? of(node.callee.key).join() : '';
    const resolved = (parts: string[][]): string[] =>
      choices(parts, GAP).map((steps) =>
        steps
          .slice(
            Math.max(
              0,
              steps.findLastIndex((step) => isRooted(step) && !step.startsWith(GAP)),
            ),
          )
          .join('/'),
      );
    if (/^(os\.getenv|os\.environ\.get)$/.test(api))
      return [...first.map((name) => (/^\w+$/.test(name) ? variable(name) : GAP)), ...(second ?? [])];
    if (api === 'path.join') return joined(node.args.map(of), '/');
    if (/^(\/|os\.path\.join|pathlib\.Path)$/.test(api)) return resolved(node.args.map(of));
    if (/^(path\.resolve|os\.path\.(abs|real)path|url\.pathToFileURL)$/.test(api))
      return resolved(node.args.map(of)).map((path) => (isRooted(path) ? path : `${variable('PWD')}/${path}`));
    if (/^(os\.)?path\.dirname$/.test(api)) return joined([first, ['/..']]);
    if (/^(url\.)?URL$/.test(api))
      return second ? resolved([second.map((base) => (base.endsWith('/') ? base : `${base}/..`)), first]) : first;
    if (/^(require|import\.meta)\.resolve$/.test(api))
      return first.map((name) => `${file}/../${name.startsWith('.') ? '' : 'node_modules/'}${name}`);
    const keepsText = /^(resolve|absolute|toString|as_posix|expanduser)$/.test(method) && node.args.length === 0;
    return keepsText && node.callee.kind === 'member' ? of(node.callee.object) : [GAP];
  });

  /** The expressions that a value can be, without the names in between. */
  readonly shapes: (value: Placed) => Placed[] = this.flow([NOWHERE], (value) => [value]);

  /** The words that an argument can stand for: a list's items, or itself. */
  words(value: Placed): string[][] {
    const more = value.node.kind === 'name' && this.variableOf(value.node.name, value.scope).isExtended ? [GAP] : [];
    return this.shapes(value).flatMap(({ node, scope }) =>
      choices(
        (node.kind === 'list' ? node.parts : [node]).map((part) => this.texts({ node: part, scope })),
        GAP,
      ).map((words) => [...words, ...more]),
    );
  }

  /** Looks through names and choices. A value that depends on itself is `unknown` there. */
  private flow<T>(unknown: T[], leaf: (value: Placed) => T[]): (value: Placed) => T[] {
    const known = new Map<Expression | Variable, T[]>();
    const remembered = (key: Expression | Variable, compute: () => T[]): T[] => {
      if (known.has(key)) return known.get(key) ?? unknown;
      known.set(key, unknown);
      const found = unique(compute());
      known.set(
        key,
        found.length > 4 * MOST_COMBINATIONS ? [...found.slice(0, 4 * MOST_COMBINATIONS), ...unknown] : found,
      );
      return known.get(key) ?? unknown;
    };
    const of = ({ node, scope }: Placed): T[] => {
      const inner = (part: Expression | undefined): T[] => of({ node: part ?? UNKNOWN, scope });
      if (node.kind === 'name' && !BY_NAME.test(node.name)) {
        const named = this.variableOf(node.name, scope);
        if (named.values.length > 0) return remembered(named, () => named.values.flatMap(of));
        if (ownerOf(node.name, scope).names.has(node.name)) return unknown;
      }
      if (node.kind === 'either' || node.kind === 'fallback') return node.parts.flatMap(inner);
      if (node.kind === 'assign') return inner(node.value);
      if (node.kind === 'element')
        return this.shapes({ node: node.value, scope }).flatMap((list) =>
          list.node.kind === 'list' &&
          !(node.value.kind === 'name' && this.variableOf(node.value.name, scope).isExtended)
            ? list.node.parts.flatMap((part) => of({ node: part, scope: list.scope }))
            : unknown,
        );
      if (node.kind !== 'call') return leaf({ node, scope });
      return remembered(node, () => {
        const [api = ''] = this.apis({ node: node.callee, scope });
        return api === ','
          ? inner(node.args.at(-1))
          : SEE_THROUGH.test(api)
            ? inner(node.args[0])
            : leaf({ node, scope });
      });
    };
    return of;
  }

  isSeeThrough(call: Placed<ExpressionOf<'call'>>): boolean {
    return this.apis({ node: call.node.callee, scope: call.scope }).some((api) => api === ',' || SEE_THROUGH.test(api));
  }

  private variableOf(name: string, scope: Scope): Variable {
    const { variables } = ownerOf(name, scope);
    if (!variables.has(name)) variables.set(name, { values: [], calls: [] });
    return variables.get(name) as Variable;
  }

  private assign(target: Expression, scope: Scope, value: Placed | undefined): void {
    const member = (key: string | undefined): Placed =>
      value && key !== undefined
        ? {
            ...value,
            node: { ...UNKNOWN, kind: 'member', object: value.node, key: { ...UNKNOWN, kind: 'text', value: key } },
          }
        : NOWHERE;
    if (target.kind === 'name' && value) {
      if (target.name === '*') this.starred.push(value);
      else if (target.name === '__path__') this.members.push({ key: '', value, target: { node: target, scope } });
      else this.variableOf(target.name, scope).values.push(value);
    } else if (target.kind === 'assign') {
      for (const each of [value, { node: target.value, scope }]) this.assign(target.target, scope, each);
      this.collect(target.value, scope);
    } else if (target.kind === 'record') {
      for (const [key, part] of target.entries) this.assign(part, scope, member(key));
      if (value && target.entries.some(([key]) => key === undefined)) this.handedOn.push(value);
    } else if (target.kind === 'list') for (const part of target.parts) this.assign(part, scope, NOWHERE);
    else if (target.kind === 'spread') this.assign(target.value, scope, NOWHERE);
    else if (target.kind === 'member' && value) {
      this.members.push({
        key: target.key.kind === 'text' ? target.key.value : '',
        value,
        target: { node: target, scope },
      });
      this.handedOn.push(value);
      this.alter(target.object, scope);
      this.collect(target, scope);
    }
  }

  private alter(node: Expression, scope: Scope): void {
    if (node.kind === 'name' && ownerOf(node.name, scope).names.has(node.name))
      this.variableOf(node.name, scope).values.push(NOWHERE);
  }

  private collect(node: Expression, scope: Scope, owner?: Variable): void {
    const handOn = (parts: readonly Expression[]): void => {
      for (const part of parts) this.handedOn.push({ node: part, scope });
      for (const part of parts) this.collect(part, scope);
    };
    if (node.kind === 'name') this.variableOf(node.name, scope).isHandedOn = true;
    else if (node.kind === 'member') {
      if (node.key.kind === 'text' && !/^(call|apply|bind|then)$/.test(node.key.value))
        this.collect(node.object, scope);
      else handOn([node.object, node.key]);
    } else if (node.kind === 'call') {
      const { callee } = node;
      const method = callee.kind === 'member' && callee.key.kind === 'text' ? callee.key.value : '';
      this.calls.push({ node, scope });
      if (callee.kind === 'name') this.variableOf(callee.name, scope).calls.push({ node, scope });
      else this.collect(callee, scope);
      if (callee.kind === 'member' && callee.object.kind === 'name' && /^(push|append|extend)$/.test(method))
        this.variableOf(callee.object.name, scope).isExtended = true;
      if (
        callee.kind === 'member' &&
        /^(unshift|shift|splice|insert|pop|remove|reverse|sort|fill|clear|update|setdefault)$/.test(method)
      )
        this.alter(callee.object, scope);
      for (const arg of node.args) this.collect(arg, scope);
    } else if (node.kind === 'assign') {
      this.assign(node.target, scope, { node: node.value, scope });
      this.collect(
        node.value,
        scope,
        node.target.kind === 'name' ? this.variableOf(node.target.name, scope) : undefined,
      );
    } else if (node.kind === 'function') {
      const inner = { names: node.names, outer: scope, variables: new Map() };
      this.functions.push({ node, scope: inner, owner });
      for (const statement of node.statements) this.collect(statement, inner);
    } else if (node.kind === 'record') {
      for (const [key = '', part] of node.entries) this.members.push({ key, value: { node: part, scope } });
      handOn(node.entries.map(([, part]) => part));
    } else if (node.kind === 'list') handOn(node.parts);
    else if (node.kind === 'return' || node.kind === 'spread') handOn([node.value]);
    else if (node.kind === 'element') this.collect(node.value, scope);
    else if ('parts' in node) for (const part of node.parts) this.collect(part, scope);
  }
}

export const IMPORTS =
  /^(import|require|__require|(module|require\.main|process\.mainModule)\.require|process\.getBuiltinModule|importScripts|(importlib\.)?__import__|importlib\.import_module)$/;

/** Where a name is declared. One that is declared nowhere is the module's. */
const ownerOf = (name: string, scope: Scope): Scope =>
  scope.names.has(name) || !scope.outer ? scope : ownerOf(name, scope.outer);
