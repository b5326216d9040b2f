// Strict mode keeps VS Code's allow list, so that a command line that nobody has approved has no race to win.
import { clip, entryKey, quoted, visible } from '@pretrust/core';
import { readOwnServers, type Store, setStrict } from '@pretrust/system';
import type { Gate } from './gate/gate.ts';
import { notify } from './notify.ts';
import { confirmChanges } from './review/modals.ts';

export class StrictMode {
  private readonly offered = new Set<string>();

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
    if (this.gate.state?.pass.policy?.requireStrictMode)
      throw new Error("Your organisation's policy requires strict mode.");
    await this.set(false);
  }

  /** A server that the user has added since costs one click. */
  offerNewOwnServers(): void {
    const { strict } = this.store.editors.find(this.gate.settingsFile) ?? {};
    for (const { name, entry } of strict ? readOwnServers(this.gate.settingsFile) : []) {
      if (!entry || strict?.own.includes(entryKey(entry)) || this.offered.has(entryKey(entry))) continue;
      this.offered.add(entryKey(entry));
      const runs =
        'serverName' in entry ? '' : ` It runs: ${clip(visible(Object.values(entry).flat().join(' ')), 200)}`;
      notify('warning', `Strict mode is holding back your new MCP server ${quoted(name)}.${runs}`, {
        Allow: () => setStrict(this.store, this.gate.settingsFile, true, [entry]).then(this.gate.refresh),
      });
    }
  }

  private async set(on: boolean): Promise<void> {
    await setStrict(this.store, this.gate.settingsFile, on);
    await this.gate.refresh();
  }
}
