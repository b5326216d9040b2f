// Which agent CLIs are kept from starting a server. Every "blocked" here has just been read from the client's own file.
import path from 'node:path';
import { itemKey, itemOf, type LaunchReport, listIn, memoize, messageOf, mirrorEntry, VS_CODE } from '@pretrust/core';
import { readText } from './files.ts';
import { consentFor, type Mirror, mirrors } from './mirrors.ts';
import type { Store } from './store.ts';
import { CODEX, isUntrustedByCodex } from './trust.ts';

export type Coverage =
  /** `how` qualifies the client's name, as in "by name". */
  | { readonly client: string; readonly blocked: true; readonly how?: string | undefined }
  /** With no `why`, Pretrust has no way into that client. */
  | { readonly client: string; readonly blocked: false; readonly why?: string | undefined };

/** Gives the coverage of a launch in each client that would start it, the editor aside. Each file is read once. */
export function coverageIn(store: Store, root: string): (launch: LaunchReport) => Coverage[] {
  const all = mirrors();
  const listed = memoize(
    ({ list }: Mirror) =>
      new Set(listIn(list.file, readText(list.file) ?? '', list).list.items.map((item) => itemKey(item.toJson()))),
  );

  const inMirror = (launch: LaunchReport, mirror: Mirror): Coverage => {
    const {
      list,
      client: { name: client },
    } = mirror;
    const entry = mirrorEntry(launch, list);
    const not = (why: string): Coverage => ({ client, blocked: false, why });
    if ('none' in entry) return not(entry.none);
    const byName = 'serverName' in entry;
    try {
      if (listed(mirror).has(itemKey(itemOf(entry, list))))
        return { client, blocked: true, how: byName ? 'by name, in every project' : undefined };
    } catch (error) {
      return not(messageOf(error).replace(/\.$/, ''));
    }
    if (!consentFor(store, mirror)) return not('you have not let Pretrust edit its settings');
    if (byName && launch.decision !== 'denied')
      return not('it can block this only by name, which Pretrust does once you refuse');
    return not(
      `you own or have allowed a server with the same ${byName ? 'name' : 'command'}, or its settings could not be written`,
    );
  };

  return (launch) =>
    launch.clients
      .filter((client) => client !== VS_CODE.name && launch.kind !== 'git')
      .map((client): Coverage => {
        const mirror = all.find((candidate) => candidate.client.name === client);
        if (mirror && launch.kind === 'mcp-server') return inMirror(launch, mirror);
        if (client !== CODEX.name) return { client, blocked: false };
        return isUntrustedByCodex(path.resolve(root, launch.directory))
          ? { client, blocked: true, how: 'the whole project is untrusted' }
          : { client, blocked: false, why: 'it can only be stopped by untrusting the whole project' };
      });
}
