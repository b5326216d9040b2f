export { compare, groupBy, groupsByKey, isRecord, setOf, unique, uniqueBy } from './collections.ts';
export { Failure, leftAlone, messageOf, type Outcome } from './errors.ts';
export { Folder } from './folder.ts';
export { type Entry, type EntryType, environmentValue, type Host, withHome } from './host.ts';
export {
  type Launch,
  onlyProjectOf,
  type Pair,
  type Resolution,
  shownResolutions,
  type Trigger,
  type Word,
} from './launch.ts';
export { foldCase } from './letter-case.ts';
export { LIMITS, mebibytes } from './limits.ts';
export { memoize, memoizeLast, memoizeWeakly } from './memoize.ts';
export { overlay } from './overlay.ts';
export * from './report.ts';
export { sha256 } from './sha256.ts';
export { sharesBeyond, withoutShares } from './shares.ts';
export { encodingOf, type Problem, Source, type Span, textOf } from './source.ts';
export { type Json, Node } from './tree.ts';
export { placeKey, withoutDevicePrefix } from './windows-paths.ts';
