// Strict mode keeps VS Code's allow list, so that a server which nobody has approved cannot start before it is blocked.

import { entryKey } from '@pretrust/core';
import { clip, quoted, visible } from '@pretrust/core/text';
import { readOwnServers, setStrict } from '@pretrust/enforcement';
import type { Store } from '@pretrust/system';
import type { Gate } from '../gate/gate.ts';
import { confirmChanges } from '../ui/modals.ts';
import { firstTimes, notify } from '../ui/notify.ts';

export class StrictMode {
  private readonly isFirst = firstTimes();

  constructor(
    private readonly store: Store,
    private readonly gate: Gate,
  ) {}

  async turnOn(): Promise<void> {
    const notes = [
      'VS Code will then start only the servers in your own mcp.json and those that you have allowed.',
      'Servers that extensions supply are stopped too, until you add them to chat.mcp.allowedServers.',
    ];
    if (!(await confirmChanges('Turn on strict mode?', [], notes, 'Turn On'))) return;
    await this.gate.start();
    await this.set(true);
  }

  async turnOff(): Promise<void> {
    if (this.gate.view.policy?.requireStrictMode) throw new Error("Your organisation's policy requires strict mode.");
    await this.set(false);
  }

  /** Offers to allow each server that the user has added to their own config since. */
  offerNewOwnServers(): void {
    const { strict } = this.store.editors.find(this.gate.window.settingsFile) ?? {};
    for (const { name, entry } of strict ? readOwnServers(this.gate.window.settingsFile) : []) {
      if (!entry || strict?.own.includes(entryKey(entry)) || !this.isFirst(entryKey(entry))) continue;
      const runs =
        'serverName' in entry ? '' : ` It runs: ${clip(visible(Object.values(entry).flat().join(' ')), 200)}`;
      notify('warning', `Strict mode is holding back your new MCP server ${quoted(name)}.${runs}`, {
        Allow: () => setStrict(this.store, this.gate.window.settingsFile, true, [entry]).then(this.gate.refresh),
      });
    }
  }

  private async set(on: boolean): Promise<void> {
    await setStrict(this.store, this.gate.window.settingsFile, on);
    await this.gate.refresh();
  }
}
