// The user's settings when they are on the other side of a remote window, read and written through the editor.

import os from 'node:os';
import { type OwnServer, ownServersIn, type UserSettings } from '@pretrust/enforcement';
import { decodeText } from '@pretrust/system';
import * as vscode from 'vscode';

const BOM = Buffer.from('\ufeff');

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
    ownServers = await ownServersBeside(uri);
    const bytes = (await unlessMissing(vscode.workspace.fs.readFile(uri))) ?? new Uint8Array();
    const before = decodeText('settings.json', bytes);
    const after = change(before);
    if (after === before) return false;
    const mark = BOM.equals(bytes.subarray(0, BOM.length)) ? [BOM] : [];
    await vscode.workspace.fs.writeFile(uri, Buffer.concat([...mark, Buffer.from(after)]));
    return true;
  }

  return {
    file,
    remote: `${vscode.env.remoteName} ${os.hostname()}`,
    isUnreachable: !uri,
    // Only this host's windows share the lock. If another host writes at the same moment, the next check repairs the list.
    edit: (change) => onHost.locked(() => edit(change)),
    locked: onHost.locked,
    ownServers: () => [...ownServers, ...onHost.ownServers()],
    inputs: onHost.inputs,
  };
}
