export { Failure, leftAlone, type Outcome } from './errors.ts';
export { Folder } from './folder.ts';
export {
  compare,
  foldCase,
  groupBy,
  groupsByKey,
  isRecord,
  memoize,
  memoizeLast,
  memoizeWeakly,
  messageOf,
  setOf,
  sha256,
  unique,
  uniqueBy,
} from './helpers.ts';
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
export { LIMITS, mebibytes } from './limits.ts';
export { overlay } from './overlay.ts';
export * from './report.ts';
export { sharesBeyond, withoutShares } from './shares.ts';
export { encodingOf, type Problem, Source, type Span, textOf } from './source.ts';
export { type Json, Node } from './tree.ts';
export { placeKey, withoutDevicePrefix } from './windows-paths.ts';
