import fs from 'node:fs';
import path from 'node:path';
import { parseJson, serverInvocation } from '@pretrust/core';
import { Source } from '@pretrust/core/model';
import { mayHoldSecret } from '@pretrust/core/text';
import { orUndefined } from '@pretrust/system';
import type { OwnServer } from '../model/block-list.ts';

export const ownServersFile = (settingsFile: string): string => path.join(path.dirname(settingsFile), 'mcp.json');

/** The servers in the user's own `mcp.json`. */
export function readOwnServers(settingsFile: string): OwnServer[] {
  const file = ownServersFile(settingsFile);
  const { root } = parseJson(new Source(file, orUndefined(() => fs.readFileSync(file, 'utf8')) ?? ''));
  return root.get('servers').entries.map(([name, entry]) => {
    const { command, args = [], url } = serverInvocation(entry);
    const words = (command ? [command, ...args] : url ? [url] : []).map((word) => word.text);
    if (words.length === 0 || mayHoldSecret(words) || words.some((word) => /\$\{|\*/.test(word)))
      return { name, entry: { serverName: name } };
    return { name, entry: command ? { serverCommand: words } : { serverUrl: words.join('') } };
  });
}
