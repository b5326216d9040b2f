// When the body of one of a program's own functions is read, and with which arguments.
import type { Scope } from './scope.ts';
import { NOTHING, resultOf, type Session, type Thing, unknownFrom } from './things.ts';
import type { ExpressionOf } from './tree.ts';

type FunctionNode = ExpressionOf<'function'>;

export interface Reading {
  readonly result: Thing;
  /** It used a variable that had no value yet. */
  readonly wasEarly: boolean;
}

export type ReadBody = (node: FunctionNode, scope: Scope, args: readonly Thing[], isRepeat: boolean) => Reading;

export interface Functions {
  /** `isPrivate` says that the module does nothing with the function but call it by its name. */
  closure(node: FunctionNode, scope: Scope, isPrivate: boolean): Thing;
  /** Reads what the calls have left unread, with nothing known of its arguments. */
  readTheRest(): void;
}

/** Past these a function is still read, but not with each caller's arguments. */
const FOLLOWS = { depth: 8, ordinaryCalls: 2, tellingCalls: 48, repeatedNodes: 200_000 };

abstract class Reader {
  private readonly readings = new Map<FunctionNode, number>();
  private readonly running = new Set<FunctionNode>();

  constructor(
    protected readonly session: Session,
    private readonly readBody: ReadBody,
  ) {}

  protected timesRead(node: FunctionNode): number {
    return this.readings.get(node) ?? 0;
  }

  protected canEnter(node: FunctionNode): boolean {
    return !this.running.has(node) && this.session.callDepth < FOLLOWS.depth;
  }

  protected canAfford(node: FunctionNode, mostCalls: number): boolean {
    const times = this.timesRead(node);
    return times === 0 || (times < mostCalls && this.session.repeatedNodes < FOLLOWS.repeatedNodes);
  }

  protected read(node: FunctionNode, scope: Scope, args: readonly Thing[]): Reading {
    const times = this.timesRead(node);
    this.readings.set(node, times + 1);
    this.running.add(node);
    this.session.callDepth++;
    const reading = this.readBody(node, scope, args, times > 0);
    this.session.callDepth--;
    this.running.delete(node);
    return reading;
  }
}

/** An argument that can change a verdict. */
const isTelling = ({ payload, sink, invoke, known, text, items, carries }: Thing): boolean =>
  Boolean(payload ?? sink ?? invoke ?? items ?? carries?.length) || (known && /[ /.]/.test(text));

/** For the rules: calls are followed as far as that can be afforded. */
export class GuessedCalls extends Reader implements Functions {
  private readonly firstScopes = new Map<FunctionNode, Scope>();
  /** What a function fetches or decodes by itself, for the calls that are not followed. */
  private readonly ownPayloads = new Map<FunctionNode, Thing>();

  closure(node: FunctionNode, scope: Scope): Thing {
    if (!this.firstScopes.has(node)) this.firstScopes.set(node, scope);
    const invoke = (args: readonly Thing[]): Thing => {
      const hasPayload = args.some(({ payload }) => payload);
      const isWorthIt = hasPayload
        ? this.timesRead(node) < 2 * FOLLOWS.tellingCalls
        : this.canAfford(node, args.some(isTelling) ? FOLLOWS.tellingCalls : FOLLOWS.ordinaryCalls);
      if (!isWorthIt || !this.canEnter(node)) return resultOf([this.ownPayloads.get(node) ?? NOTHING, ...args]);
      const { result } = this.read(node, scope, args);
      if (result.payload && !hasPayload) this.ownPayloads.set(node, result);
      return result;
    };
    return { ...NOTHING, invoke };
  }

  readTheRest(): void {
    for (const [node, scope] of this.firstScopes) if (this.timesRead(node) === 0) this.read(node, scope, []);
  }
}

interface Closure {
  readonly node: FunctionNode;
  readonly scope: Scope;
  /** What it gives when nothing is known of its arguments, which holds for every call. */
  anyResult?: Thing;
  /** Every call that can be made of it has been read. */
  isCovered?: boolean;
}

/** For binding: a function is read for any caller, unless each of its callers can be seen and is followed. */
export class CertainCalls extends Reader implements Functions {
  private readonly closures: Closure[] = [];

  closure(node: FunctionNode, scope: Scope, isPrivate: boolean): Thing {
    const closure: Closure = { node, scope };
    this.closures.push(closure);
    const invoke = (args: readonly Thing[]): Thing => {
      const isSpeltOut =
        args.some(({ known, items }) => known || items) && !args.some(({ isSpread, isOpen }) => isSpread ?? isOpen);
      const isFollowed = isPrivate && isSpeltOut && !closure.anyResult && this.canAfford(node, FOLLOWS.tellingCalls);
      const result = isFollowed ? this.forThisCall(closure, args) : this.forAnyCall(closure);
      return result.known || result.options ? result : unknownFrom([result, ...args]);
    };
    return { ...NOTHING, invoke };
  }

  readTheRest(): void {
    const read = new Set<Closure>();
    // Reading one can make a call to another that was thought to be covered.
    for (
      let open = this.closures;
      open.length > 0;
      open = this.closures.filter((each) => !each.isCovered && !read.has(each))
    )
      for (const closure of open) {
        if (closure.isCovered || read.has(closure)) continue;
        read.add(closure);
        closure.anyResult = this.read(closure.node, closure.scope, []).result;
      }
  }

  private forThisCall(closure: Closure, args: readonly Thing[]): Thing {
    const reading = this.canEnter(closure.node) ? this.read(closure.node, closure.scope, args) : undefined;
    closure.isCovered = reading?.wasEarly === false && closure.isCovered !== false;
    return reading?.result ?? NOTHING;
  }

  private forAnyCall(closure: Closure): Thing {
    if (closure.anyResult) return closure.anyResult;
    const reading = this.canEnter(closure.node) ? this.read(closure.node, closure.scope, []) : undefined;
    closure.isCovered = reading?.wasEarly === false;
    closure.anyResult = reading?.result ?? NOTHING;
    return closure.anyResult;
  }
}
