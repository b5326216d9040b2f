export { scanArchive } from './archive/index.ts';
export { type Audit, audit, ownConfigs, ownLaunches, trustedFolders } from './audit.ts';
export {
  currentBlocks,
  ownServersFile,
  prune,
  readOwnServers,
  removeAllBlocks,
  setStrict,
  syncBlocks,
} from './blocks.ts';
export { coverageIn } from './coverage.ts';
export { disarm, disarmedFiles, rearm } from './disarm.ts';
export { diskHost, fromHome, orUndefined } from './disk-host.ts';
export { editText } from './files.ts';
export { isInstalled } from './installed.ts';
export { consentFor, type Mirror, mirrors, publishToClients, setConsent } from './mirrors.ts';
export { publish } from './publish.ts';
export { reset } from './reset.ts';
export { CannotAllow, POLICY_SAYS, Store, stateFolder } from './store.ts';
export { CODEX, codexProject, isUntrustedByCodex, liftCodexRefusals, withdrawTrust } from './trust.ts';
export { Watcher } from './watcher.ts';
export { unwrap, wrap } from './wraps.ts';
