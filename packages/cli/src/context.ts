import path from 'node:path';
import { Folder, type Policy, policyFromFile, type Report, scan } from '@pretrust/core';
import { diskHost, Store, stateFolder } from '@pretrust/system';
import { Failure } from './exit.ts';

export const openStore = (): Store => new Store(stateFolder(diskHost()));

export function openFolder(directory: string): Folder {
  const host = diskHost();
  const root = path.resolve(directory);
  const type = host.stat(root)?.type;
  if (type !== 'directory') throw new Failure(`${directory}: ${type ? 'not a folder' : 'no such file or folder'}`);
  return new Folder(host, root);
}

export const scanFolder = (directory: string, store: Store): Report => scan(openFolder(directory), store.scanOptions());

/** `--policy FILE`, which is trusted as given. */
export function givenPolicy(file: string | undefined): Policy[] {
  if (file === undefined) return [];
  const policy = policyFromFile(diskHost(), path.resolve(file));
  if (policy.broken) throw new Failure(`${file} is not a valid policy: ${policy.broken.reason}`);
  return [policy];
}
