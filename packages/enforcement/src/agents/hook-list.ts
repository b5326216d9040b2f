import path from 'node:path';
import { type DenyEntry, type HookList, hookNames, userConfigs } from '@pretrust/core';
import { type Folder, type LaunchReport, memoize } from '@pretrust/core/model';
import { mayHoldSecret } from '@pretrust/core/text';
import { type ClientRecord, type ListItem, openFolder } from '@pretrust/system';
import type { OwnServer } from '../model/block-list.ts';
import type { BlockStatus } from '../model/enforcer.ts';
import { itemKey } from './deny-list.ts';
import { type Entries, ListEnforcer } from './list-enforcer.ts';
import { switchedOff, withSwitches } from './toml-switches.ts';

/** What a client's user settings can do about a refused hook, for the starts that do not go through `guard`. */
export class HookListEnforcer extends ListEnforcer<HookList> {
  readonly kind = 'hook';
  readonly purpose = this.list.warning
    ? 'warns you of a hook that you have refused'
    : `does not run the hooks that you refuse, ${this.list.reach}`;
  private readonly isToml = this.list.file.endsWith('.toml');

  protected entriesIn(root: string): (launch: LaunchReport) => Entries {
    const { context, client, list } = this;
    const namesIn = memoize((directory: string) => {
      const folder = openFolder(context, path.resolve(root, directory));
      return hookNames(openFolder(context, folder.realRoot), client, list);
    });
    return ({ directory, decisionKey, declared: { command = '', args = [] } }) => {
      const names = namesIn(directory).get(decisionKey) ?? [];
      if (names.length === 0) return { none: 'its settings do not reach a hook in that file' };
      // A masked secret is a run of stars.
      const isSecret = !this.isToml && !list.warning && (mayHoldSecret([command, ...args]) || command.includes('***'));
      return isSecret ? { none: 'its command may hold a secret' } : names.map((serverName) => ({ serverName }));
    };
  }

  protected own(home: Folder): OwnServer[] {
    const names = hookNames(home, this.client, this.list, userConfigs(home, [this.client]));
    return [...names.values()].flat().map((name) => ({ name }));
  }

  protected itemOf(entry: DenyEntry): ListItem {
    const name = 'serverName' in entry ? entry.serverName : '';
    return this.list.warning ? { hooks: [{ type: 'command', command: this.list.warning(name) }] } : name;
  }

  protected statusWith(): Omit<BlockStatus, 'target'> {
    return { state: this.list.warning ? 'not enforced' : 'blocked', detail: this.list.reach };
  }

  protected override itemsIn(text: string): string[] {
    return this.isToml ? switchedOff(this.list, text).map(itemKey) : super.itemsIn(text);
  }

  protected override edited(
    record: ClientRecord,
    text: string | undefined,
    wanted: readonly ListItem[],
  ): { text: string | undefined; record: ClientRecord } {
    if (!this.isToml) return super.edited(record, text, wanted);
    const items = wanted.filter((item) => typeof item === 'string');
    return { text: withSwitches({ ...this.list, file: record.file }, text, items), record: { ...record, items } };
  }
}
