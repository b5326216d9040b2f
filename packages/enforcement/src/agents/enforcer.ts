import path from 'node:path';
import { CLIENTS, type DenyEntry, type DenyList, scanUserScope, userConfigs, userScope } from '@pretrust/core';
import { type Folder, isLockedByPolicy, type LaunchReport } from '@pretrust/core/model';
import type { Context, ListItem } from '@pretrust/system';
import type { OwnServer } from '../model/block-list.ts';
import type { BlockStatus } from '../model/enforcer.ts';
import { clientEntry } from './deny-list.ts';
import { HookListEnforcer } from './hook-list.ts';
import { type Entries, ListEnforcer } from './list-enforcer.ts';

/** An agent client's list of the servers that it does not start. */
class ServerListEnforcer extends ListEnforcer {
  readonly kind = 'mcp-server';
  readonly purpose =
    this.list.by === 'name'
      ? 'does not start the servers that you refuse, by name and so in every project'
      : 'does not start the servers that you have not allowed';

  protected entriesIn(): (launch: LaunchReport) => Entries {
    return (launch) => {
      const entry = clientEntry(launch, this.list);
      return 'none' in entry ? entry : [entry];
    };
  }

  protected own(home: Folder): OwnServer[] {
    const { launches } = scanUserScope(home, userConfigs(home, [this.client]), this.context.snapshot);
    return launches
      .filter(({ kind }) => kind === this.kind)
      .map((launch) => {
        const entry = clientEntry(launch, this.list);
        return { name: launch.name, entry: 'none' in entry ? undefined : entry, isForbidden: isLockedByPolicy(launch) };
      });
  }

  protected itemOf(entry: DenyEntry): ListItem {
    return this.list.by === 'name' && 'serverName' in entry ? entry.serverName : entry;
  }

  protected statusWith(entries: readonly DenyEntry[]): Omit<BlockStatus, 'target'> {
    const byName = entries.some((entry) => 'serverName' in entry);
    return { state: 'blocked', detail: byName ? 'by name, in every project' : undefined };
  }
}

export function denyListEnforcers(context: Context): ListEnforcer[] {
  return CLIENTS.flatMap((client) => {
    const { directory, denyList, hookList } = userScope(client, context.host);
    const placed = <List extends DenyList>(list: List): List => ({ ...list, file: path.resolve(directory, list.file) });
    return [
      ...(denyList ? [new ServerListEnforcer(context, client, placed(denyList), client.id)] : []),
      ...(hookList ? [new HookListEnforcer(context, client, placed(hookList), `${client.id}-hooks`)] : []),
    ];
  });
}
