// Works out the values of a program without running it, and hands each call of a library to what is known about it.

import { credentialFile } from '../../lookup/users-files.ts';
import { MOST_COMBINATIONS } from '../../model/collections.ts';
import type { Language } from '../../model/launch.ts';
import { memoizeFor } from '../../model/memoize.ts';
import {
  type Expression,
  type ExpressionOf,
  NO_VALUE,
  type Place,
  type ProgramTree,
} from '../../syntax/program-tree.ts';
import type { Code, Process } from '../process/process.ts';
import {
  concat,
  decoded,
  either,
  isPrivate,
  LOGIN_NAMES,
  literal,
  NOTHING,
  UNKNOWN,
  withoutPrompt,
  withoutStored,
} from '../process/values.ts';
import { Functions, type ReadBody } from './functions.ts';
import { handlerFor, libraryCall, libraryMember } from './libraries.ts';
import { isPacked } from './obfuscation.ts';
import {
  type CallSite,
  flattened,
  listOf,
  type Module,
  reshaped,
  resultOf,
  type Session,
  type Thing,
  unknownFrom,
} from './program-values.ts';
import { Scope } from './scope.ts';
import { variablesOf } from './text-calls.ts';

/** So many numbers in a row are data rather than settings. */
const areCodes = (parts: readonly Expression[]): boolean =>
  parts.length >= 8 && parts.every(({ kind }) => kind === 'number');

const isEnvironment = ({ api }: Thing): boolean => api === 'process.env' || api === 'os.environ';

const LOGIN_FIELD = new RegExp(`^${LOGIN_NAMES}$`, 'i');

/** Methods that give a part of their receiver, or all of it in another form. */
const RESHAPES = /\.(filter|map|flatMap|reduce|forEach|sort|slice|substring|substr|split|splitlines|read|readlines)$/;

const listLike = (list: Thing, element: Thing | undefined): Thing =>
  element && element.text !== UNKNOWN ? { ...list, element } : list;

const stemOf = memoizeFor(
  (_session: Session, name) =>
    `_${name}`
      .replace(/\W+/g, '_')
      .replace(/^_+(?=\D)|(?<!_)_+$/g, '')
      .slice(0, 30) || 'value',
);

export class Evaluator implements Module {
  readonly language: Language;
  private readonly functions: Functions;
  private readonly postponed: (() => void)[] = [];
  private returned: Thing[] = [];
  private isRepeat = false;

  constructor(
    readonly process: Process,
    private readonly code: Code,
    readonly directory: string,
    readonly session: Session,
  ) {
    this.language = code.language;
    this.functions = new Functions(session, this.readBody);
  }

  /** Reads the module's statements, and then each function that they did not call. */
  run({ statements }: ProgramTree, scope: Scope): void {
    for (const statement of statements) this.evaluate(statement, scope);
    this.functions.readTheRest();
    for (const action of this.postponed.splice(0)) action();
  }

  later(action: () => void): void {
    this.postponed.push(action);
  }

  named(value: Thing, name = value.quote ?? 'value'): Thing {
    if (value.text !== UNKNOWN) return value;
    const { nameCounts, unknowns } = this.session;
    const stem = stemOf(this.session, name);
    const count = (nameCounts.get(stem) ?? 0) + 1;
    nameCounts.set(stem, count);
    const unique = count > 1 ? `${stem}_${count}` : stem;
    const named = { ...value, text: `\${${unique}}`, quote: value.quote ?? name };
    unknowns.set(unique, named);
    return named;
  }

  apply(callee: Thing, allArgs: readonly Thing[], site: CallSite): Thing {
    if (callee.invoke) return callee.invoke(allArgs);
    const { api = '?' } = callee;
    return handlerFor(this, api)?.(libraryCall(site, api, allArgs)) ?? this.unknownCall(callee, allArgs, site);
  }

  private evaluate(node: Expression, scope: Scope): Thing {
    if (this.isRepeat) this.session.repeatedNodes++;
    switch (node.kind) {
      case 'text':
        return isPacked(node.value) ? decoded(NOTHING) : literal(node.value);
      case 'number':
        return literal(node.value);
      case 'name':
        return scope.get(node.name);
      case 'member':
        return this.member(this.evaluate(node.object, scope), this.evaluate(node.key, scope));
      case 'call':
        return this.call(node, scope);
      case 'join':
        return this.join(node.parts.map((part) => this.quoted(part, scope)));
      case 'list':
        return areCodes(node.parts) ? { ...NOTHING, isCodes: true } : listOf(this.items(node.parts, scope));
      case 'record':
        return this.record(node, scope);
      case 'either':
        return this.either(node.parts.map((part) => this.evaluate(part, scope)));
      case 'fallback': {
        const parts = node.parts.map((part) => this.evaluate(part, scope));
        // A variable that the launch sets is not missing, so its default does not count.
        return parts[0]?.known && parts[0].isGiven && parts[0].text !== '' ? parts[0] : this.either(parts);
      }
      case 'function':
        return this.functions.closure(node, scope);
      case 'assign': {
        const value = this.evaluate(node.value, scope);
        this.assign(node.target, value, scope);
        return value;
      }
      case 'return':
        this.returned.push(this.evaluate(node.value, scope));
        return NOTHING;
      case 'element': {
        const list = this.evaluate(node.value, scope);
        return this.elementOf(list) ?? unknownFrom([list]);
      }
      case 'spread':
        return unknownFrom([this.evaluate(node.value, scope)]);
      case 'other': {
        const parts = node.parts.map((part) => this.evaluate(part, scope));
        if (node.isTest) return NOTHING;
        // A comprehension has one part, which is each of its items.
        return parts.length === 1 ? listLike(unknownFrom(parts), parts[0]) : unknownFrom(parts);
      }
    }
  }

  private elementOf({ items, isCodes, element }: Thing): Thing | undefined {
    return items?.length && !isCodes ? this.anyOf(items) : element;
  }

  /** A value that is not known keeps the source that computes it. */
  private quoted(node: Expression, scope: Scope): Thing {
    const value = this.evaluate(node, scope);
    if (value.text !== UNKNOWN || value.isKeywords) return value;
    return { ...value, quote: this.code.text.slice(node.from, Math.min(node.to, node.from + 80)) };
  }

  private processAt({ from, to }: Place): Process {
    return this.process.at(undefined, this.code.source?.span(from, to - from));
  }

  private member(object: Thing, key: Thing): Thing {
    if (isEnvironment(object) && key.carries?.includes('*')) return reshaped([key]);
    if (isEnvironment(object) && key.options) return variablesOf(this.process, key);
    if (!key.known) {
      const parts = resultOf([object, ...(object.items ?? object.fields?.values() ?? [])]);
      // Python's slice is a key too.
      return (
        object.items?.find(this.isCredential) ?? {
          ...parts,
          carries: key.options ? undefined : object.carries?.filter(isPrivate),
        }
      );
    }
    const own = object.fields?.get(key.text) ?? object.items?.[Number(key.text)];
    return own ?? (key.text === 'default' && object.fields ? object : libraryMember(this, object, key.text));
  }

  private either(all: readonly Thing[]): Thing {
    // Nothing is loaded through these.
    const parts = all.filter(({ api = '' }) => !NO_VALUE.test(api));
    if (parts.length < 2) return parts[0] ?? NOTHING;
    const telling = parts.find(({ payload, invoke, sink }) => payload ?? invoke ?? sink);
    const rank = (part: Thing): number => Number(part.known) - Number(part === NOTHING);
    const ordered = parts.toSorted((a, b) => rank(b) - rank(a));
    return telling ?? (parts.some(({ items, fields }) => items ?? fields) ? unknownFrom(parts) : either(ordered));
  }

  private readonly isCredential = ({ text }: Thing): boolean =>
    [text, `~/${text.replace(/^\//, '')}`].some((path) => credentialFile(path, this.process.folder.host.home));

  /** Of a list that is too long to keep apart, only the first item is followed, so a credential file takes that place. */
  private anyOf(items: readonly Thing[]): Thing {
    const { isCredential } = this;
    const worst = items.length > MOST_COMBINATIONS ? items.find(isCredential) : undefined;
    // Of a list of pairs or records, only one can be followed.
    const partsOf = (item: Thing): Thing[] => [...(item.items ?? item.fields?.values() ?? [])];
    const row = items.find(
      (item) => (item.items ?? item.fields) && [...partsOf(item), concat(partsOf(item), '/')].some(isCredential),
    );
    return row ?? this.either(worst ? [worst, ...items] : items);
  }

  private join(parts: readonly Thing[]): Thing {
    if (parts.some(({ items }) => items)) return listOf(flattened(parts));
    const joined = concat(parts.map((part) => this.named(part)));
    this.process.trace.budget.spend(joined.text.length, 'copied characters');
    // Downloaded text in a part of a path picks a file. It is not that file's content.
    const isPath = /^[\w.~:-]*\/\S*$/.test(joined.text) && !joined.text.startsWith('data:');
    return { ...joined, payload: isPath ? undefined : joined.payload, isCodes: parts.some(({ isCodes }) => isCodes) };
  }

  private items(nodes: readonly Expression[], scope: Scope): Thing[] {
    return nodes.flatMap((node) => {
      if (node.kind !== 'spread') return this.quoted(node, scope);
      const list = this.evaluate(node.value, scope);
      return list.items && !list.isCodes ? list.items : unknownFrom([list]);
    });
  }

  private record({ entries, role }: ExpressionOf<'record'>, outer: Scope): Thing {
    const fields = new Map<string, Thing>();
    const scope = new Scope(this, new Set(['this']), outer);
    const invoke = (args: readonly Thing[]): Thing => {
      const initialize = (fields.get('constructor') ?? fields.get('__init__'))?.invoke;
      initialize?.(args);
      // A class with no constructor of its own keeps what it is given.
      return { ...resultOf(initialize ? [] : args), fields };
    };
    scope.values.set('this', { ...NOTHING, fields });
    const values = entries.map(([key, node]) => {
      const value = this.evaluate(node.kind === 'spread' ? node.value : node, scope);
      for (const [name, member] of key === undefined ? (value.fields ?? []) : [[key, value] as const])
        fields.set(name, member);
      const logsIn =
        key &&
        LOGIN_FIELD.test(key) &&
        (key !== 'password' || entries.some(([other]) => /user|email|login/i.test(other ?? '')));
      return logsIn ? withoutStored(value) : value;
    });
    if (role === 'class') return { ...NOTHING, fields, invoke };
    return { ...unknownFrom(values), fields, isKeywords: role === 'keywords' };
  }

  private assign(target: Expression, value: Thing, scope: Scope): void {
    switch (target.kind) {
      case 'name':
        return scope.set(target.name, value);
      case 'member':
        return this.assignMember(target, value, scope);
      case 'assign': {
        const fallback = this.evaluate(target.value, scope);
        return this.assign(target.target, value === NOTHING ? fallback : value, scope);
      }
      case 'spread':
        return this.assign(target.value, unknownFrom([value]), scope);
      case 'list':
        return target.parts.forEach((part, index) =>
          this.assign(part, this.member(value, literal(String(index))), scope),
        );
      case 'record':
        for (const [key, part] of target.entries)
          this.assign(
            part,
            key === undefined ? withoutPrompt(this.member(value, NOTHING)) : this.member(value, literal(key)),
            scope,
          );
    }
  }

  private assignMember(target: ExpressionOf<'member'>, value: Thing, scope: Scope): void {
    const [object, key] = [this.evaluate(target.object, scope), this.evaluate(target.key, scope)];
    if (isEnvironment(object) && key.known) {
      if (key.text === 'NODE_OPTIONS') this.processAt(target).set(key.text, value);
      const before = this.process.variables.get(key.text);
      this.process.variables.set(key.text, before ? either([value, before]) : value);
    } else object.fields?.set(key.text, value);
    if (value.carries?.includes('*') && !key.known && target.object.kind === 'name' && !isEnvironment(object))
      scope.set(target.object.name, { ...object, carries: ['*'] });
  }

  private readonly readBody: ReadBody = (node, outer, args, isRepeat) => {
    const scope = new Scope(this, node.names, outer);
    const keywords = args.find(({ isKeywords }) => isKeywords);
    const positional = args.filter(({ isKeywords }) => !isKeywords);
    const rest = node.parameters.findIndex(({ kind }) => kind === 'spread');
    node.parameters.forEach((parameter, index) => {
      const target = parameter.kind === 'assign' ? parameter.target : parameter;
      const named = target.kind === 'name' ? keywords?.fields?.get(target.name) : undefined;
      const isAfterRest = rest >= 0 && rest < index;
      if (target.kind === 'spread' && positional.length > index && !isAfterRest)
        this.assign(target.value, listOf(positional.slice(index)), scope);
      else this.assign(parameter, named ?? (isAfterRest ? undefined : positional[index]) ?? NOTHING, scope);
    });

    const caller = [this.returned, this.isRepeat] as const;
    [this.returned, this.isRepeat] = [[], isRepeat];
    for (const statement of node.statements) this.evaluate(statement, scope);
    const result = this.either(this.returned);
    [this.returned, this.isRepeat] = caller;
    return result;
  };

  private call(node: ExpressionOf<'call'>, scope: Scope): Thing {
    const { callee: target } = node;
    const receiver = target.kind === 'member' ? this.evaluate(target.object, scope) : NOTHING;
    const callee =
      target.kind === 'member' ? this.member(receiver, this.evaluate(target.key, scope)) : this.evaluate(target, scope);
    const args = this.items(node.args, scope);
    const setReceiver = (value: Thing): void => {
      if (target.kind === 'member' && /^(name|member)$/.test(target.object.kind))
        this.assign(target.object, value, scope);
    };
    return this.apply(callee, args, { receiver, module: this, process: () => this.processAt(node), setReceiver });
  }

  /** What a function's receiver and arguments hold reaches its callbacks and its result. */
  private unknownCall(callee: Thing, args: readonly Thing[], site: CallSite): Thing {
    const { receiver } = site;
    const keeps = RESHAPES.test(callee.api ?? '');
    const data = {
      ...resultOf([callee, receiver, ...args]),
      carries: keeps ? reshaped([receiver]).carries : undefined,
    };
    const element = this.elementOf(receiver) ?? data;
    const callbacks = args.filter(({ invoke, api }) => invoke ?? /^(eval|exec|chr|String\.fromC\w+)$/.test(api ?? ''));
    const results = callbacks.map((callback) => this.apply(callback, [element], site));
    const api = callee.api && !callee.api.startsWith('?') ? `${callee.api}()` : undefined;
    const result = { ...resultOf([data, ...results]), carries: data.carries, api, sink: receiver.sink };
    if (!callee.api?.endsWith('.map')) return result;
    return listLike({ ...result, carries: unknownFrom([data, ...results]).carries }, results[0]);
  }
}
