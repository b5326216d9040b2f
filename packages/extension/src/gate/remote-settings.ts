// The user's settings when they are on the other side of a remote window, read and written through the editor.

import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type OwnServer, ownServersIn, type UserSettings } from '@pretrust/enforcement';
import { decodeText, markedAs } from '@pretrust/system';
import * as vscode from 'vscode';

const TIMEOUT_MS = 8000;

/** A window that has lost its connection never gets an answer, and must not keep the lock from the next one. */
function inTime<T>(call: Thenable<T>): Promise<T> {
  const late = sleep(TIMEOUT_MS, undefined, { ref: false }).then(() => {
    throw new Error('The other side of this remote window did not answer.');
  });
  return Promise.race([call, late]);
}

async function unlessMissing<T>(reading: Thenable<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof vscode.FileSystemError && error.code === 'FileNotFound') return undefined;
    throw error;
  }
}

async function ownServersBeside(settings: vscode.Uri): Promise<OwnServer[]> {
  const { fs } = vscode.workspace;
  const at = (...names: string[]): vscode.Uri => vscode.Uri.joinPath(settings, '..', ...names);
  const [profiles] = await Promise.allSettled([fs.readDirectory(at('profiles'))]);
  const ids = profiles.status === 'fulfilled' ? profiles.value.map(([id]) => id) : [];
  const configs = [at('mcp.json'), ...ids.map((id) => at('profiles', id, 'mcp.json'))];
  const read = await Promise.allSettled(configs.map((config) => fs.readFile(config)));
  return read.flatMap((result) => (result.status === 'fulfilled' ? ownServersIn(result.value) : []));
}

/** `onHost` is the host's own `User` folder, whose `mcp.json` the window loads too. Without `uri` nothing can be edited. */
export function remoteSettings(uri: vscode.Uri | undefined, onHost: UserSettings): UserSettings {
  const file = uri?.toString() ?? '';
  let ownServers: readonly OwnServer[] = [];

  async function edit(change: (text: string) => string): Promise<boolean> {
    if (!uri) throw new Error('Pretrust could not find your settings.');
    const plan = async (): Promise<Buffer | undefined> => {
      const bytes = (await inTime(unlessMissing(vscode.workspace.fs.readFile(uri)))) ?? new Uint8Array();
      const before = decodeText('settings.json', bytes);
      const after = change(before);
      return after === before ? undefined : Buffer.from(markedAs(bytes, after));
    };
    ownServers = await inTime(ownServersBeside(uri));
    if (!(await plan())) return false;
    // Only this host's windows share the lock, so the file is read again just before it is written.
    return onHost.locked(async () => {
      const bytes = await plan();
      if (bytes) await inTime(vscode.workspace.fs.writeFile(uri, bytes));
      return bytes !== undefined;
    });
  }

  return {
    file,
    remote: `${vscode.env.remoteName} ${os.hostname()}`,
    isUnreachable: !uri,
    edit,
    locked: (action) => onHost.locked(() => inTime(action())),
    ownServers: () => [...ownServers, ...onHost.ownServers()],
    inputs: onHost.inputs,
  };
}
