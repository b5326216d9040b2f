export { type Audit, audit, ownConfigs, ownLaunches, trustEntries, trustedFolders } from './agents/audit.ts';
export { CodexEnforcer } from './agents/codex.ts';
export { withItems } from './agents/deny-list.ts';
export { denyListEnforcers } from './agents/enforcer.ts';
export type { Program } from './agents/launcher.ts';
export type { ListEnforcer } from './agents/list-enforcer.ts';
export { put } from './agents/mirror.ts';
export { unwrap, unwrapped, wrapped } from './agents/relay-prefix.ts';
export { type Agent, type Held, hold, sessionsIn, Ticket } from './agents/session.ts';
export {
  editorShimFolder,
  installedAgents,
  isShim,
  outdatedIn,
  PROBE,
  pathWithoutFoldersNode,
  realAgents,
  shimFiles,
  shimFolder,
  wrapperIn,
  writeScripts,
} from './agents/shims.ts';
export { withdrawTrust } from './agents/trust.ts';
export { trustStoreOf } from './agents/trust-file.ts';
export { agentEnforcers, enforcersFor, reset, undoAll } from './enforce.ts';
export { GitEnforcer, NO_BACKUP } from './git/enforcer.ts';
export { deriveBlocks, type OwnServer, updatedRecord } from './model/block-list.ts';
export { type BlockStatus, blockStatuses, type Enforcer, enforce } from './model/enforcer.ts';
export type { Protection } from './model/protection.ts';
export { agentProtections, probeAnswer } from './terminal/protection.ts';
export { hookLine, terminalFiles } from './terminal/shell-hook.ts';
export { loginShell, shellsOf } from './terminal/shells.ts';
export { addBlock, hasBlock, hasLine, whyNotEditable } from './terminal/start-up-files.ts';
export {
  editorProtection,
  editorsOf,
  extensionVersionIn,
  installExtension,
  listsLeftBehind,
  uninstallExtensions,
} from './vscode/command-line.ts';
export {
  letInOwnServer,
  NOT_STRICT,
  removeAllBlocks,
  turnOffStrictMode,
  turnOnStrictMode,
} from './vscode/editor-record.ts';
export {
  CLAUDE_WRAPPER,
  consentTo,
  HOOKS,
  heldSetting,
  isInEffect,
  setHeld,
  TASKS,
  unsetHeld,
} from './vscode/held-settings.ts';
export { editorKey, remoteOf } from './vscode/lists.ts';
export { type EnforcementProblem } from './vscode/problems.ts';
export {
  type CheckedServer,
  isEditorHook,
  statusInWindow,
  type WindowCheck,
  type WindowStatus,
} from './vscode/read-back.ts';
export { type AllowedServers, allowedServers, readEditorConfigs, WORKSPACE_FILES } from './vscode/servers.ts';
export { localSettings, ownServersIn, type UserSettings } from './vscode/user-settings.ts';
export { type EditorWindow, type Scope } from './vscode/window.ts';
export { WindowEnforcer } from './vscode/window-enforcer.ts';
export { LEASE_MS } from './vscode/window-records.ts';
