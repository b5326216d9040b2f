// Works out the values of a program without running it. For the rules it follows calls and takes the last value that a
// variable was given. For binding it reads each function once, and trusts only a variable that is given one value.
import type { Language } from '../../model/launch.ts';
import { concat, either, literal, UNKNOWN } from '../process/effects.ts';
import { mayRunOperands } from '../process/operands.ts';
import type { Code, Process } from '../process/process.ts';
import { canLoad, handlerFor, libraryMember } from './libraries.ts';
import { Scope } from './scope.ts';
import { type LibraryCall, listOf, type Module, resultOf, type Session, type Thing, unknownFrom } from './things.ts';
import type { Expression, ExpressionOf, Place, ProgramTree } from './tree.ts';

const NOTHING = unknownFrom([]);

/** How far the rules follow calls. Past these a function is still read, but not with each caller's arguments. */
const FOLLOWS = { depth: 8, ordinaryCalls: 2, tellingCalls: 48, repeatedNodes: 200_000 };
/** So many numbers in a row are data rather than settings. */
const FEWEST_CODES = 8;

/** An argument that can change a verdict. */
const isTelling = ({ payload, sink, invoke, known, text, items, carries }: Thing): boolean =>
  Boolean(payload ?? sink ?? invoke ?? items ?? carries?.length) || (known && /[ /.]/.test(text));

export class Evaluator implements Module {
  readonly language: Language;
  private readonly isBinding: boolean;
  /** The functions that were met, each with the scope that it was first met in. */
  private readonly functions = new Map<
    ExpressionOf<'function'>,
    { scope: Scope; calls: number; isRunning: boolean; result: Thing; anyResult?: Thing }
  >();
  /** The libraries from which Python has imported every name. */
  private readonly starred: string[] = [];
  private returned: Thing[] = [];
  private isRepeat = false;
  private unsetReads = 0;

  constructor(
    readonly process: Process,
    private readonly code: Code,
    private readonly tree: ProgramTree,
    readonly directory: string,
    readonly session: Session,
  ) {
    this.language = code.language;
    this.isBinding = process.trace.binding !== undefined;
  }

  /** Reads the module's statements, and then each function that they did not call. */
  run(scope: Scope): void {
    for (const statement of this.tree.statements) this.evaluate(statement, scope);
    for (const [node, met] of this.functions) if (met.calls === 0) this.enter(node, met.scope, []);
  }

  named(value: Thing, name = value.quote ?? 'value'): Thing {
    if (value.text !== UNKNOWN) return value;
    const { nameCounts, unknowns } = this.session;
    const stem =
      `_${name}`
        .replace(/\W+/g, '_')
        .replace(/^_+(?=\D)|_+$/g, '')
        .slice(0, 30) || 'value';
    const count = (nameCounts.get(stem) ?? 0) + 1;
    nameCounts.set(stem, count);
    const unique = count > 1 ? `${stem}_${count}` : stem;
    const named = { ...value, text: `\${${unique}}`, quote: value.quote ?? name };
    unknowns.set(unique, named);
    return named;
  }

  apply(callee: Thing, args: readonly Thing[], call: LibraryCall): Thing {
    if (callee.invoke) return callee.invoke(args);
    const { api = '?' } = callee;
    const handler = handlerFor(this.language, api);
    if (!handler) return this.unknownCall(callee, args, call);
    const options = args.findLast(({ fields, api: from }) => fields && !from)?.fields;
    const option = (...names: readonly string[]): Thing | undefined =>
      names.map((name) => options?.get(name)).find(Boolean);
    const positional = args.filter(({ isKeywords }) => !isKeywords);
    const result = handler({
      ...call,
      api,
      method: api.slice(api.lastIndexOf('.') + 1),
      args: positional,
      allArgs: args,
      option,
    });
    // A loader that is not given back has gone somewhere else.
    for (const arg of args) if (arg.api !== result?.api && !api.endsWith('.then')) this.escapes(arg, call.process);
    return result ?? this.unknownCall(callee, args, call);
  }

  private evaluate(node: Expression, scope: Scope): Thing {
    if (this.isRepeat) this.session.repeatedNodes++;
    switch (node.kind) {
      case 'text':
      case 'number':
        return literal(node.value);
      case 'name':
        return this.lookUp(node.name, scope);
      case 'member':
        return this.quoted(this.member(this.evaluate(node.object, scope), this.evaluate(node.key, scope), node), node);
      case 'call':
        return this.quoted(this.call(node, scope), node);
      case 'join':
        return this.join(node.parts.map((part) => this.evaluate(part, scope)));
      case 'list':
        return this.list(node.parts, scope);
      case 'record':
        return this.record(node, scope);
      case 'either':
        return this.either(node.parts.map((part) => this.held(part, scope)));
      case 'function':
        return this.closure(node, scope);
      case 'assign': {
        const value = this.evaluate(node.value, scope);
        this.assign(node.target, value, scope);
        return value;
      }
      case 'return':
        this.returned.push(this.held(node.value, scope));
        return NOTHING;
      case 'element': {
        const list = this.evaluate(node.value, scope);
        return list.items?.length && !list.isCodes ? this.either(list.items) : unknownFrom([list]);
      }
      case 'spread':
        return unknownFrom([this.held(node.value, scope)]);
      case 'other':
        return unknownFrom(node.parts.map((part) => this.evaluate(part, scope)));
    }
  }

  /** A value that goes where binding does not follow it. */
  private held(node: Expression, scope: Scope): Thing {
    const value = this.evaluate(node, scope);
    this.escapes(value, () => this.processAt(node));
    return value;
  }

  private escapes(value: Thing, process: () => Process): void {
    if (this.isBinding && canLoad(this.language, value)) process().mayRun();
  }

  private quoted(value: Thing, { from, to }: Place): Thing {
    return value.text === UNKNOWN ? { ...value, quote: this.code.text.slice(from, Math.min(to, from + 80)) } : value;
  }

  private processAt({ from, to }: Place): Process {
    const process = this.process.at(undefined, this.code.source?.span(from, to - from));
    process.isLost ||= this.isBinding && this.session.movesAbout;
    return process;
  }

  private lookUp(name: string, scope: Scope): Thing {
    const owner = scope.ownerOf(name);
    const value = owner.values.get(name);
    // Compilers define their helpers in each file, and those are known by name.
    if (!owner.names.has(name) || /^__(import[A-Z]|toESM|require$)|^_interop/.test(name))
      return (!owner.names.has(name) && value) || { ...NOTHING, api: this.apiOf(name), quote: name };
    if (!value) {
      this.unsetReads++;
      return { ...NOTHING, quote: name };
    }
    if (!this.isBinding) return value;
    if (this.tree.altered.has(name)) return { ...value, items: undefined, fields: undefined };
    return value.items && this.tree.extended.has(name) ? listOf([...value.items, NOTHING]) : value;
  }

  private apiOf(name: string): string {
    return this.starred.map((library) => `${library}.${name}`).find((api) => handlerFor(this.language, api)) ?? name;
  }

  private member(object: Thing, key: Thing, place: Place): Thing {
    if (!key.known) {
      this.escapes(object, () => this.processAt(place));
      const members = object.items ?? [...(object.fields?.values() ?? [])];
      const isAnyVariable = /^(process\.env|os\.environ)$/.test(object.api ?? '');
      return { ...resultOf([object, ...members]), substituted: isAnyVariable ? [UNKNOWN] : object.substituted };
    }
    if (this.language === 'javascript' && /^(call|apply)$/.test(key.text))
      this.escapes(object, () => this.processAt(place));
    const own = object.fields?.get(key.text) ?? object.items?.[Number(key.text)];
    return own ?? (key.text === 'default' && object.fields ? object : libraryMember(this, object, key.text));
  }

  private either(all: readonly Thing[]): Thing {
    // Nothing is loaded through these.
    const parts = all.filter(({ api = '' }) => !/^(None|null|undefined)$/.test(api));
    if (parts.length < 2) return parts[0] ?? NOTHING;
    const [first] = parts;
    // A variable that the launch sets is not missing, so its default does not count.
    if (first?.known && first.text !== '' && first.substituted && parts.length === 2) return first;
    const telling = this.isBinding ? undefined : parts.find(({ payload, invoke, sink }) => payload ?? invoke ?? sink);
    const ordered = this.isBinding ? parts : parts.toSorted((a, b) => Number(b.known) - Number(a.known));
    return telling ?? (parts.some(({ items, fields }) => items ?? fields) ? unknownFrom(parts) : either(ordered));
  }

  private join(parts: readonly Thing[]): Thing {
    if (parts.some(({ items }) => items)) return listOf(parts.flatMap((part) => part.items ?? part));
    const joined = concat(parts.map((part) => this.named(part)));
    this.process.trace.budget.spend(joined.text.length, 'copied characters');
    // Downloaded text in a part of a path picks a file. It is not that file's content.
    const isPath = /^[\w.~:-]*\/\S*$/.test(joined.text) && !joined.text.startsWith('data:');
    return { ...joined, payload: isPath ? undefined : joined.payload, isCodes: parts.some(({ isCodes }) => isCodes) };
  }

  private items(nodes: readonly Expression[], evaluate: (node: Expression) => Thing): Thing[] {
    return nodes.flatMap((node) => {
      if (node.kind !== 'spread') return evaluate(node);
      const list = evaluate(node.value);
      return list.items && !list.isCodes ? list.items : unknownFrom([list]);
    });
  }

  private list(parts: readonly Expression[], scope: Scope): Thing {
    if (parts.length >= FEWEST_CODES && parts.every(({ kind }) => kind === 'number'))
      return { ...NOTHING, isCodes: true };
    return listOf(this.items(parts, (part) => this.held(part, scope)));
  }

  private record({ entries, role }: ExpressionOf<'record'>, outer: Scope): Thing {
    const fields = new Map<string, Thing>();
    const scope = new Scope(new Map([['this', 1]]), outer);
    const invoke = (args: readonly Thing[]): Thing => {
      (fields.get('constructor') ?? fields.get('__init__'))?.invoke?.(args);
      return { ...NOTHING, fields };
    };
    scope.values.set('this', this.isBinding ? NOTHING : { ...NOTHING, fields });
    const values = entries.map(([key, node]) => {
      const value = this.held(node.kind === 'spread' ? node.value : node, scope);
      if (key !== undefined) fields.set(key, value);
      else for (const [name, member] of value.fields ?? []) fields.set(name, member);
      return value;
    });
    if (role === 'class') return this.isBinding ? NOTHING : { ...NOTHING, fields, invoke };
    return { ...unknownFrom(values), fields, isKeywords: role === 'keywords' };
  }

  private assign(target: Expression, value: Thing, scope: Scope): void {
    switch (target.kind) {
      case 'name':
        return this.assignName(target, value, scope);
      case 'member':
        return this.assignMember(target, value, scope);
      case 'assign': {
        const fallback = this.held(target.value, scope);
        return this.assign(target.target, value === NOTHING && !this.isBinding ? fallback : value, scope);
      }
      case 'spread':
        return this.assign(target.value, unknownFrom([value]), scope);
      case 'list':
        return target.parts.forEach((part, index) =>
          this.assign(part, this.member(value, literal(String(index)), part), scope),
        );
      case 'record':
        for (const [key, part] of target.entries)
          this.assign(part, this.member(value, key === undefined ? NOTHING : literal(key), part), scope);
    }
  }

  private assignName(target: ExpressionOf<'name'>, value: Thing, scope: Scope): void {
    const { name } = target;
    if (name === '*') {
      for (const [key, member] of value.fields ?? []) scope.values.set(key, member);
      if (value.api) this.starred.push(value.api.replace(/\.\*$/, ''));
      return;
    }
    const owner = scope.ownerOf(name);
    const isSettled = (owner.names.get(name) ?? 2) <= 1 && !this.tree.reassigned.has(name);
    if (!this.isBinding || isSettled) return void owner.values.set(name, this.named(value, name));
    this.escapes(value, () => this.processAt(target));
    // A library that is imported under this name stays what it is, whatever a fallback assigns.
    const api = owner.values.get(name)?.api ?? value.api;
    owner.values.set(
      name,
      this.named({ ...unknownFrom([value, owner.values.get(name) ?? NOTHING]), carries: undefined, api }, name),
    );
  }

  private assignMember(target: ExpressionOf<'member'>, value: Thing, scope: Scope): void {
    const [object, key] = [this.evaluate(target.object, scope), this.evaluate(target.key, scope)];
    this.escapes(value, () => this.processAt(target));
    if (/^(process\.env|os\.environ)$/.test(object.api ?? '') && key.known) {
      const before = this.process.variables.get(key.text);
      this.process.variables.set(key.text, before ? either([value, before]) : value);
      if (key.text === 'NODE_OPTIONS') this.processAt(target).set(key.text, value);
    } else if (/^sys\.(meta_)?path/.test(`${object.api}.${key.text}`)) this.processAt(target).mayRun();
    else if (key.known && !this.isBinding) object.fields?.set(key.text, value);
  }

  private closure(node: ExpressionOf<'function'>, scope: Scope): Thing {
    if (!this.functions.has(node)) this.functions.set(node, { scope, calls: 0, isRunning: false, result: NOTHING });
    return {
      ...NOTHING,
      invoke: (args) => (this.isBinding ? this.resultForAnyCaller(node, args) : this.enter(node, scope, args)),
    };
  }

  /** What a function gives when nothing is known of its arguments holds for every call. */
  private resultForAnyCaller(node: ExpressionOf<'function'>, args: readonly Thing[]): Thing {
    const met = this.functions.get(node);
    if (met && !met.isRunning && !met.anyResult) {
      const { unsetReads } = this;
      met.anyResult = this.enter(node, met.scope, []);
      // It uses a variable that has no value yet, so it is read again once the module has run.
      if (this.unsetReads > unsetReads) met.calls = 0;
    }
    const { anyResult = NOTHING } = met ?? {};
    return anyResult.known || anyResult.options ? anyResult : unknownFrom([anyResult, ...args]);
  }

  private enter(node: ExpressionOf<'function'>, outer: Scope, args: readonly Thing[]): Thing {
    const { session, returned, isRepeat } = this;
    const met = this.functions.get(node);
    if (!met) return NOTHING;
    const mostCalls = args.some(isTelling) ? FOLLOWS.tellingCalls : FOLLOWS.ordinaryCalls;
    const isSpent =
      met.calls > 0 && session.repeatedNodes > FOLLOWS.repeatedNodes && !args.some(({ payload }) => payload);
    if (met.isRunning || met.calls >= mostCalls || isSpent || session.callDepth >= FOLLOWS.depth)
      return resultOf([met.result, ...args]);

    const scope = new Scope(node.names, outer);
    const keywords = args.find(({ isKeywords }) => isKeywords)?.fields;
    const positional = args.filter(({ isKeywords }) => !isKeywords);
    node.parameters.forEach((parameter, index) => {
      const target = parameter.kind === 'assign' ? parameter.target : parameter;
      const named = target.kind === 'name' ? keywords?.get(target.name) : undefined;
      if (target.kind === 'spread' && positional.length > index)
        this.assign(target.value, listOf(positional.slice(index)), scope);
      else this.assign(parameter, named ?? positional[index] ?? NOTHING, scope);
    });

    [this.returned, this.isRepeat, met.isRunning] = [[], met.calls++ > 0, true];
    session.callDepth++;
    for (const statement of node.statements) this.evaluate(statement, scope);
    session.callDepth--;
    const result = this.returned.length > 1 ? this.either(this.returned) : (this.returned[0] ?? NOTHING);
    [this.returned, this.isRepeat, met.isRunning] = [returned, isRepeat, false];
    // What it gives whoever calls it, for the calls that are not followed.
    if (result.payload && !args.some(({ payload }) => payload)) met.result = result;
    return result;
  }

  private call(node: ExpressionOf<'call'>, scope: Scope): Thing {
    const { callee: target } = node;
    const receiver = target.kind === 'member' ? this.evaluate(target.object, scope) : NOTHING;
    const callee =
      target.kind === 'member'
        ? this.member(receiver, this.evaluate(target.key, scope), target)
        : this.evaluate(target, scope);
    const args = this.items(node.args, (arg) => this.evaluate(arg, scope));
    const process = (): Process => this.processAt(node);
    if (callee.invoke) for (const arg of args) this.escapes(arg, process);
    const setReceiver = (value: Thing): void => {
      if (target.kind === 'member' && !this.isBinding && /^(name|member)$/.test(target.object.kind))
        this.assign(target.object, value, scope);
    };
    return this.apply(callee, args, {
      api: '',
      method: '',
      receiver,
      args,
      allArgs: args,
      option: () => undefined,
      module: this,
      process,
      setReceiver,
    });
  }

  /** What a function's receiver and arguments hold reaches its callbacks and its result. */
  private unknownCall(callee: Thing, args: readonly Thing[], call: LibraryCall): Thing {
    const { receiver, process } = call;
    const data = resultOf([callee, receiver, ...args]);
    for (const arg of args) this.escapes(arg, process);
    if (this.isBinding && callee.isPackage) {
      const handed = args.flatMap((arg) => [...(arg.fields?.values() ?? [arg])]).flatMap((arg) => arg.items ?? arg);
      if (handed.some(({ text }) => text.includes('.'))) mayRunOperands(process(), handed);
    }
    const element = receiver.items?.length && !receiver.isCodes ? this.either(receiver.items) : data;
    const callbacks = this.isBinding
      ? []
      : args.filter(({ invoke, api }) => invoke ?? /^(eval|exec|chr|String\.fromC\w+)$/.test(api ?? ''));
    const results = callbacks.map((callback) => this.apply(callback, [element], call));
    const api = callee.api && !callee.api.startsWith('?') ? `${callee.api}()` : undefined;
    return { ...resultOf([data, ...results]), api, sink: receiver.sink, isPackage: callee.isPackage };
  }
}
