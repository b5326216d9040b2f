// Most of a file's readers agree on an entry. Giving them one object lets each later step look at it once.
import { isRecord } from '../model/collections.ts';
import type { Invocation } from '../model/launch.ts';

/** Many hooks can share an id, and comparing each with all of the others would take quadratic time. */
const MOST_KEPT = 8;

/** A span is the same only as itself. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => isSame(item, b[index]));
  if (!isRecord(a) || !isRecord(b)) return false;
  for (const key in a) if (key === 'span' ? a[key] !== b[key] : !isSame(a[key], b[key])) return false;
  for (const key in b) if (b[key] !== undefined && a[key] === undefined) return false;
  return true;
}

/** Gives a function that swaps an invocation for an equal one that it was given before. */
export function invocationSharer(): (invocation: Invocation) => Invocation {
  const kept: Invocation[] = [];
  return (invocation) => {
    const earlier = kept.find((other) => isSame(other, invocation));
    if (!earlier && kept.length < MOST_KEPT) kept.push(invocation);
    return earlier ?? invocation;
  };
}
