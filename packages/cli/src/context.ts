import path from 'node:path';
import { Folder, type Policy, policyFromFile, type Report, scan } from '@pretrust/core';
import { diskHost, Store, stateFolder } from '@pretrust/system';
import { EXIT, Failure } from './exit.ts';
import { print } from './terminal.ts';

export const openStore = (): Store => new Store(stateFolder(diskHost()));

export function openFolder(directory: string): Folder {
  const host = diskHost();
  const root = path.resolve(directory);
  const type = host.stat(root)?.type;
  if (type !== 'directory') throw new Failure(`${directory}: ${type ? 'not a folder' : 'no such file or folder'}`);
  return new Folder(host, root);
}

export const scanFolder = (directory: string, store: Store): Report => scan(openFolder(directory), store.scanOptions());

/** For a command that acts on a scan and does not print it. */
export function unlessIncomplete({ complete }: Report, code: number): number {
  if (complete) return code;
  print('Something could not be read, so this may not be all. "pretrust scan" says what.');
  return EXIT.incomplete;
}

/** `--policy FILE`, which is trusted as given. */
export function givenPolicy(file: string | undefined): Policy[] {
  if (file === undefined) return [];
  const policy = policyFromFile(diskHost(), path.resolve(file));
  if (policy.broken) throw new Failure(`${file} is not a valid policy: ${policy.broken.reason}`);
  return [policy];
}
