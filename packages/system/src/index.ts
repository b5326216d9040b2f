export { faultsOf } from './advisories/lists.ts';
export { OSV_EXPORTS, updateAdvisories } from './advisories/update.ts';
export { agentsMark, agentsMarks, GUARDED, refuseAgents } from './agent-shell.ts';
export { type Context, openContext, openFolder, refreshed, rootToScan, scanFolder } from './context.ts';
export {
  decodeText,
  editText,
  isReadOnly,
  markedAs,
  readText,
  removeLeftovers,
  withLock,
  writeAtomically,
  writeText,
  writeUserFile,
} from './disk/files.ts';
export { diskHost, fromHome, isGone, orUndefined, realPath, shownPath, unlessMissing } from './disk/host.ts';
export { exitCodeOf, isRunning, STOP_SIGNALS } from './disk/processes.ts';
export { usersEnvironment } from './disk/users-programs.ts';
export { Watcher } from './disk/watcher.ts';
export { withOrigins } from './git/origin.ts';
export { type StoredDecision, storedDecisions } from './inventory.ts';
export { pinLaunches } from './pin.ts';
export { basic, loginIn } from './registries/http.ts';
export { pythonIndexes, pythonLimits } from './registries/python-settings.ts';
export { User } from './registries/user.ts';
export { branchesIn, type Revisions, scanPath, scanRemote } from './scan-target.ts';
export * from './store/formats.ts';
export type { LogEntry } from './store/log.ts';
export { Records } from './store/records.ts';
export { markSandboxed } from './store/sandbox-marks.ts';
export { stateFolder } from './store/state-folder.ts';
export { Store } from './store/store.ts';
