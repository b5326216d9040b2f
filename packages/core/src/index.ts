export { CLIENTS } from './clients/index.ts';
export type { Client } from './clients/shared/client.ts';
export { vscode as VS_CODE } from './clients/vscode/index.ts';
export { findExecutable } from './command/lookup.ts';
export { Folder } from './folder.ts';
export {
  type Block,
  deriveAllows,
  deriveBlocks,
  EditorRecord,
  FolderRecord,
  isAllowed,
  Lease,
  type Sighting,
  updatedRecord,
} from './gate/block-list.ts';
export { type EditorServer, type EditorView, editorView, sightingsOf, WORKSPACE_FILES } from './gate/editor-servers.ts';
export { type DenyEntry, entryKey, keysThatStop } from './gate/entries.ts';
export {
  ALLOW_LIST,
  DENY_LIST,
  entriesIn,
  entriesInFile,
  ownServers,
  UnusableFile,
  withAllows,
  withBlocks,
  withoutBlocks,
  withoutVoidingKeys,
  withSetting,
} from './gate/user-settings.ts';
export { type DisarmPlan, planDisarm } from './git/disarm.ts';
export type { Entry, EntryType, Host } from './host.ts';
export { LIMITS, mebibytes } from './limits.ts';
export type { Trigger } from './model.ts';
export { overlay } from './overlay.ts';
export { exportPolicy } from './policy/export.ts';
export { machinePolicy, policyFolder, policyFromFile } from './policy/load.ts';
export { enforced, type Policy } from './policy/schema.ts';
export * from './report.ts';
export { definitionDiff } from './review/changes.ts';
export { isOwned, launchingFiles, ownerPattern } from './review/code-owners.ts';
export { detailsOf } from './review/details.ts';
export { allowedElsewhere } from './review/elsewhere.ts';
export { offerCounts, offerLines } from './review/offers.ts';
export {
  aligned,
  commandLine,
  findingLines,
  headline,
  type Question,
  questionsFor,
  type Row,
  rowsOf,
  withTilde,
} from './review/question.ts';
export { RULES } from './rules/index.ts';
export { rulePage } from './rules/page.ts';
export { type Approval, approvalFor, bareCommand, UNFILLED } from './run/approval.ts';
export { COMMAND_LINE_FILE, serversAround } from './run/find-servers.ts';
export { type MountPlan, planMounts, UnsafeGrant } from './run/mounts.ts';
export type { Server } from './run/server.ts';
export type { Start } from './run/start.ts';
export { unwrapped, WrapRecord, wrapKey, wrapped } from './run/wrap.ts';
export { mayHoldConfig, projectsOf } from './scan/config-files.ts';
export { type Oddity, type ScanOptions, scan } from './scan/scan.ts';
export { sinceBase } from './scan/since-base.ts';
export { INVENTORY_NOTIFICATION, type Inventory, rootOnly, walk } from './scan/walk.ts';
export { Source } from './syntax/source.ts';
export { findSecrets, MASK, mask } from './text/secrets.ts';
export { brief, capitalized, clip, count, listOf, quoted, shellWord, visible, visibleJson } from './text/visible.ts';
export { argumentFault } from './tools/arguments.ts';
export { type InspectOptions, inspect, offerTitle, pinOf } from './tools/inspection.ts';
export { type Pin, PinRecord, type ServerIdentity, serverKey, withPins } from './tools/pins.ts';
export { type Scope, scopeFault } from './tools/scope.ts';
export { type Answer, DecisionRecord, type Decisions, readable, recordOf, whyNotAllowed } from './trust/decisions.ts';
export { canAccept, canMute, QuietRecord, quietKey } from './trust/quiet.ts';
export { clientsFor, guard, type Verdict } from './user/guard.ts';
export {
  type DenyList,
  itemKey,
  itemOf,
  listIn,
  MirrorRecord,
  mirrorEntry,
  mirroredItems,
  mirrorSightings,
  withItems,
} from './user/mirror.ts';
export { homeFolder, scanUserScope, userConfigs, userScope } from './user/scope.ts';
export { TrustEdit, trustIn, trustStoreOf, withoutTrust, withTrustRestored } from './user/trust-stores.ts';
export { fold, groupBy, isRecord, memoize, messageOf, sha256, unique, uniqueBy } from './util.ts';
