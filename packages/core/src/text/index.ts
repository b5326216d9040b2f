export { lineDiff } from './diff.ts';
export { hostOf, isPublic, URL_START } from './hosts.ts';
export { MASK, mask, maskAll } from './masking.ts';
export { findSecrets, isPlain, mayHoldSecret, secretsToMask } from './secrets.ts';
export {
  brief,
  capitalized,
  clip,
  count,
  dashed,
  listOf,
  pastedWord,
  quoted,
  quotedForSh,
  visible,
  visibleJson,
  withoutLinks,
} from './visible.ts';
export { coversPath } from './wildcards.ts';
