// What a JavaScript or Python program gives to each of its names. Order and control flow are ignored: a name has every
// value that the program gives it anywhere.

import { memoize } from '../../model/memoize.ts';
import type { Expression, ExpressionOf, ProgramTree } from '../../syntax/program-tree.ts';

export interface Variable {
  readonly isDeclared: boolean;
  readonly values: Expression[];
  readonly calls: ExpressionOf<'call'>[];
  /** It stands somewhere other than in a call's first place. */
  isHandedOn?: boolean;
  /** It is a list that is added to at the end. */
  isExtended?: boolean;
}

type Scope = (name: string) => Variable;

/** A name that is declared nowhere is the module's. */
const scopeOf = (names: ReadonlySet<string>, outer?: Scope): Scope =>
  memoize((name) => (outer && !names.has(name) ? outer(name) : { isDeclared: names.has(name), values: [], calls: [] }));

export const UNKNOWN: Expression = { from: 0, to: 0, kind: 'other', parts: [] };
const ABSENT: Expression = { from: 0, to: 0, kind: 'name', name: 'undefined' };
const REARRANGES = /^(unshift|shift|splice|insert|pop|remove|reverse|sort|fill|clear|update|setdefault)$/;

/** The name of a member, where it is written out. */
export const keyOf = (node: Expression): string =>
  node.kind === 'member' && node.key.kind === 'text' ? node.key.value : '';

const memberOf = (object: Expression, key: string | undefined): Expression =>
  key === undefined ? UNKNOWN : { ...UNKNOWN, kind: 'member', object, key: { ...UNKNOWN, kind: 'text', value: key } };

const isSpeltOut = ({ args }: ExpressionOf<'call'>): boolean =>
  args.every((arg) => arg.kind !== 'spread' && !(arg.kind === 'record' && arg.role));

export class Names {
  /** The variable that each use of a name refers to. */
  readonly variables = new Map<Expression, Variable>();
  readonly calls: ExpressionOf<'call'>[] = [];
  /** The values that go where names are not followed: into a list, a record or a caller. */
  readonly handedOn: Expression[] = [];
  /** Each key of a record or an assigned member, with its value. */
  readonly members: { key: string; value: Expression; target?: Expression }[] = [];
  /** The modules of which every name is imported. */
  readonly starred: Expression[] = [];
  private readonly functions: { node: ExpressionOf<'function'>; scope: Scope; owner: Variable | undefined }[] = [];

  /** With `sharesTop`, other code can call the functions at the program's top. */
  constructor(tree: ProgramTree, sharesTop: boolean) {
    const top = scopeOf(tree.names);
    for (const statement of tree.statements) this.collect(statement, top);
    for (const name of sharesTop ? tree.names : []) top(name).isHandedOn = true;
    // Settings are often overridden by importing all of another module's names.
    for (const name of this.starred.length > 0 ? tree.names : [])
      if (/^[A-Z\d_]+$/.test(name)) top(name).values.push(UNKNOWN);
    for (const { node, scope, owner } of this.functions) {
      for (const [index, parameter] of node.parameters.entries())
        if (parameter.kind === 'name') this.passBack(scope(parameter.name), owner?.calls ?? [], index);
      const calls = owner && !owner.isHandedOn && owner.calls.every(isSpeltOut) ? owner.calls : [];
      for (const [index, parameter] of node.parameters.entries())
        this.assign(parameter, scope, calls.length > 0 ? calls.map(({ args }) => args[index] ?? ABSENT) : [UNKNOWN]);
    }
  }

  /** What a function does to a list or a record that it is given, it does to its caller's. */
  private passBack({ isExtended, values }: Variable, calls: Variable['calls'], index: number): void {
    if (!isExtended && !values.includes(UNKNOWN)) return;
    for (const { args } of calls) this.variables.get(args[index] ?? UNKNOWN)?.values.push(UNKNOWN);
  }

  private resolve(node: Expression, scope: Scope): Variable | undefined {
    if (node.kind === 'name') this.variables.set(node, scope(node.name));
    return this.variables.get(node);
  }

  private assign(target: Expression, scope: Scope, values: readonly Expression[]): void {
    if (target.kind === 'assign') {
      this.assign(target.target, scope, [...values.filter((value) => value !== ABSENT), target.value]);
      this.collect(target.value, scope);
    } else if (target.kind === 'record') {
      for (const [key, part] of target.entries) {
        const members = values.map((value) => memberOf(value, key));
        this.assign(part, scope, members);
        if (key === undefined) for (const value of values) this.handedOn.push(value);
      }
    } else if (target.kind === 'list') for (const part of target.parts) this.assign(part, scope, [UNKNOWN]);
    else if (target.kind === 'spread') this.assign(target.value, scope, [UNKNOWN]);
    else if (target.kind === 'member') {
      for (const value of values) this.members.push({ key: keyOf(target), value, target });
      for (const value of values) this.handedOn.push(value);
      this.alter(target.object, scope);
      this.collect(target, scope);
    } else if (target.kind === 'name')
      for (const value of values)
        if (target.name === '__path__') this.members.push({ key: '', value, target });
        else (target.name === '*' ? this.starred : scope(target.name).values).push(value);
  }

  private alter(node: Expression, scope: Scope): void {
    const variable = this.resolve(node, scope);
    if (variable?.isDeclared) variable.values.push(UNKNOWN);
  }

  private handOn(parts: readonly Expression[], scope: Scope): void {
    for (const part of parts) this.handedOn.push(part);
    for (const part of parts) this.collect(part, scope);
  }

  private collectCall(call: ExpressionOf<'call'>, scope: Scope): void {
    const { callee } = call;
    this.calls.push(call);
    if (callee.kind === 'name') this.resolve(callee, scope)?.calls.push(call);
    else this.collect(callee, scope);
    const object = callee.kind === 'member' ? callee.object : UNKNOWN;
    if (object.kind === 'name' && /^(push|append|extend)$/.test(keyOf(callee))) scope(object.name).isExtended = true;
    if (REARRANGES.test(keyOf(callee))) this.alter(object, scope);
    if (keyOf(callee) === 'assign' && call.args[0]) this.alter(call.args[0], scope);
    for (const arg of call.args) this.collect(arg, scope);
  }

  /** `owner` is the variable that the node is assigned to. */
  private collect(node: Expression, scope: Scope, owner?: Variable): void {
    const variable = this.resolve(node, scope);
    if (variable) variable.isHandedOn = true;
    else if (node.kind === 'call') this.collectCall(node, scope);
    else if (node.kind === 'member') {
      if (/^(call|apply|bind|then|)$/.test(keyOf(node))) this.handOn([node.object, node.key], scope);
      else this.collect(node.object, scope);
    } else if (node.kind === 'assign') {
      this.assign(node.target, scope, [node.value]);
      this.collect(node.value, scope, node.target.kind === 'name' ? scope(node.target.name) : undefined);
    } else if (node.kind === 'function') {
      const inner = scopeOf(node.names, scope);
      this.functions.push({ node, scope: inner, owner });
      for (const statement of node.statements) this.collect(statement, inner);
    } else if (node.kind === 'record') {
      for (const [key = '', value] of node.entries) this.members.push({ key, value });
      for (const [, value] of node.entries) this.handOn([value], scope);
    } else if (node.kind === 'list') this.handOn(node.parts, scope);
    else if (node.kind === 'return' || node.kind === 'spread') this.handOn([node.value], scope);
    else if (node.kind === 'element') this.collect(node.value, scope);
    else if ('parts' in node) for (const part of node.parts) this.collect(part, scope);
  }
}
