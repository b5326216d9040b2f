export { scanArchive } from './archive/index.ts';
export {
  currentBlocks,
  ownServersFile,
  prune,
  publishDecisions,
  readOwnServers,
  removeAllBlocks,
  syncBlocks,
} from './blocks.ts';
export { disarm, disarmedFiles, rearm } from './disarm.ts';
export { diskHost, orUndefined } from './disk-host.ts';
export { editText } from './files.ts';
export { isInstalled } from './installed.ts';
export { Store, stateFolder } from './store.ts';
export { Watcher } from './watcher.ts';
