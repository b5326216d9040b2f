// When the body of one of a program's own functions is read, and with which arguments.

import type { ExpressionOf } from '../../syntax/program-tree.ts';
import { NOTHING } from '../process/values.ts';
import { resultOf, Session, type Thing } from './program-values.ts';
import type { Scope } from './scope.ts';

type FunctionNode = ExpressionOf<'function'>;

export type ReadBody = (node: FunctionNode, scope: Scope, args: readonly Thing[], isRepeat: boolean) => Thing;

/** Past these a function is still read, but not with each caller's arguments. */
const FOLLOWS = { depth: 8, ordinaryCalls: 2, tellingCalls: 48, repeatedNodes: 200_000 };

/** An argument that can change a verdict. */
const isTelling = ({ payload, sink, invoke, known, text, items, carries }: Thing): boolean =>
  Boolean(payload ?? sink ?? invoke ?? items ?? carries?.length) || (known && /[ /.]/.test(text));

/** Calls are followed as far as that can be afforded. */
export class Functions {
  private readonly readings = new Map<FunctionNode, number>();
  private readonly running = new Set<FunctionNode>();
  private readonly firstScopes = new Map<FunctionNode, Scope>();
  /** What a function fetches or decodes by itself, for the calls that are not followed. */
  private readonly ownPayloads = new Map<FunctionNode, Thing>();

  constructor(
    private readonly session: Session,
    private readonly readBody: ReadBody,
  ) {}

  closure(node: FunctionNode, scope: Scope): Thing {
    if (!this.firstScopes.has(node)) this.firstScopes.set(node, scope);
    const invoke = (args: readonly Thing[]): Thing => {
      const { callDepth, repeatedNodes } = this.session;
      const times = this.readings.get(node) ?? 0;
      const hasPayload = args.some(({ payload }) => payload);
      const mostCalls = args.some(isTelling) ? FOLLOWS.tellingCalls : FOLLOWS.ordinaryCalls;
      const isWorthIt = hasPayload
        ? times < 2 * FOLLOWS.tellingCalls
        : times === 0 || (times < mostCalls && repeatedNodes < FOLLOWS.repeatedNodes);
      if (!isWorthIt || this.running.has(node) || callDepth >= FOLLOWS.depth)
        return resultOf([this.ownPayloads.get(node) ?? NOTHING, ...args]);
      const result = this.read(node, scope, args);
      if (result.payload && !hasPayload) this.ownPayloads.set(node, result);
      return result;
    };
    return { ...NOTHING, invoke };
  }

  /** Reads what the calls have left unread, with nothing known of its arguments. */
  readTheRest(): void {
    for (const [node, scope] of this.firstScopes) if (!this.readings.has(node)) this.read(node, scope, []);
  }

  private read(node: FunctionNode, scope: Scope, args: readonly Thing[]): Thing {
    const times = this.readings.get(node) ?? 0;
    this.readings.set(node, times + 1);
    this.running.add(node);
    this.session.callDepth++;
    const result = this.readBody(node, scope, args, times > 0);
    this.session.callDepth--;
    this.running.delete(node);
    return result;
  }
}
