// The editor's `User` folder: the settings file that holds the lists, and the user's own servers in each Profile.

import fs from 'node:fs';
import path from 'node:path';
import { parseJson, serverInvocation } from '@pretrust/core';
import { Source, textOf } from '@pretrust/core/model';
import { mayHoldSecret } from '@pretrust/core/text';
import { editText, orUndefined, withLock } from '@pretrust/system';
import type { OwnServer } from '../model/block-list.ts';

export interface UserSettings {
  /** The default Profile's `settings.json`: a path, or a URI when `remote` is set. */
  readonly file: string;
  /** Names this host, when the file is on the other side of a remote window. */
  readonly remote?: string | undefined;
  /** The remote window did not reveal where the file is. */
  readonly isUnreachable?: boolean;
  /** Reads the file again under a lock, and writes it if it changes. True if it did. */
  edit(change: (text: string) => string): Promise<boolean>;
  /** Keeps `edit` waiting while something else writes the file. */
  locked<T>(action: () => Promise<T>): Promise<T>;
  /** Of all Profiles, because they share one deny list and one allow list. */
  ownServers(): OwnServer[];
  /** The paths on this machine to watch. */
  inputs(): string[];
}

export function localSettings(file: string): UserSettings {
  const profiles = path.join(path.dirname(file), 'profiles');
  const configs = (): string[] => {
    const ids = orUndefined(() => fs.readdirSync(profiles)) ?? [];
    return [path.dirname(file), ...ids.map((id) => path.join(profiles, id))].map((at) => path.join(at, 'mcp.json'));
  };
  return {
    file,
    edit: (change) => editText(file, change),
    locked: (action) => withLock(file, action),
    ownServers: () =>
      configs().flatMap((config, index) =>
        ownServersIn(orUndefined(() => fs.readFileSync(config))).map((server) => ({
          ...server,
          isInOtherProfile: index > 0,
        })),
      ),
    inputs: () => [file, profiles, ...configs()],
  };
}

/** The servers in one of the user's own `mcp.json` files. */
export function ownServersIn(bytes: Uint8Array | undefined): OwnServer[] {
  const { root } = parseJson(new Source('mcp.json', bytes ? textOf(bytes) : ''));
  return root.get('servers').entries.map(([name, entry]) => {
    const { command, args = [], url } = serverInvocation(entry);
    const words = (command ? [command, ...args] : url ? [url] : []).map((word) => word.text);
    const definition = JSON.stringify(entry.toJson());
    if (words.length === 0 || mayHoldSecret(words) || words.some((word) => /\$\{|\*/.test(word)))
      return { name, definition, entry: { serverName: name } };
    return { name, definition, entry: command ? { serverCommand: words } : { serverUrl: words.join('') } };
  });
}
