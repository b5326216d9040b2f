// What the user is told about the gate itself, each at most once.
import { brief, entryKey, keysThatStop, listOf, quoted } from '@pretrust/core';
import { currentBlocks, fromHome, readOwnServers, type Store } from '@pretrust/system';
import * as vscode from 'vscode';
import type { Server } from '../gate/enforcer.ts';
import type { Gap } from '../gate/gaps.ts';
import type { Gate, GateState } from '../gate/gate.ts';
import { type Actions, notify, openFile } from '../notify.ts';
import { offerAutostartNever } from './autostart.ts';
import { explainGap } from './modals.ts';
import { removeVoidingKeys } from './remove-setting.ts';

export class Notices {
  private readonly told = new Set<string>();

  constructor(
    private readonly memory: vscode.Memento,
    private readonly store: Store,
    private readonly gate: Gate,
  ) {}

  /** `again` repeats what was said before. */
  async explain(gap: Gap | undefined, again = false): Promise<'go on' | 'repairing' | 'dismissed'> {
    if (!gap || gap.cause === 'paused') return 'go on';
    const first = gap.cause === 'setup' ? this.firstEver(gap.reason) : this.firstInWindow(gap.reason);
    if (!first && !again) return 'go on';
    const { file } = gap;
    if (gap.cause !== 'folder') {
      notify(
        'warning',
        `"Don't Start" is not enforced. ${gap.reason} ${gap.advice}`,
        file ? { 'Open Settings': () => openFile(file) } : {},
      );
      return 'go on';
    }
    const answer = await explainGap(gap);
    if (file && answer === 'Open the File') await openFile(file);
    if (!file || answer !== 'Remove the Setting') return answer ? 'repairing' : 'dismissed';
    await removeVoidingKeys(file);
    await this.gate.refresh();
    return 'go on';
  }

  late(servers: readonly Server[]): void {
    const names = listOf(servers.map(({ name }) => quoted(name)));
    const text =
      servers.length > 1 ? `MCP servers ${names} start by themselves and` : `MCP server ${names} starts by itself and`;
    const isStrict = this.store.editors.find(this.gate.settingsFile)?.strict !== undefined;
    const offer: Actions = isStrict
      ? {}
      : { 'Turn On Strict Mode': () => vscode.commands.executeCommand('pretrust.turnOnStrictMode') };
    notify(
      'error',
      `${text} may have run before Pretrust could step in. Pretrust has stopped what VS Code started.`,
      offer,
    );
  }

  /** The deny list is one for all windows, so an entry can stop a server that the user wants. */
  collisions({ pass, held, checking }: GateState): void {
    if (checking) return;
    const wanted = [...held].filter(({ allowed }) => allowed);
    const own = readOwnServers(this.gate.settingsFile);
    if (wanted.length + own.length === 0) return;
    const blocks = pass.paused ? [] : currentBlocks(this.store, this.gate.settingsFile, pass.records);
    const tell = (subject: string, server: Parameters<typeof keysThatStop>[0], folders?: readonly string[]): void => {
      const block = blocks.find(
        ({ entry, folder }) => keysThatStop(server).includes(entryKey(entry)) && (folders?.includes(folder) ?? true),
      );
      if (!block || !this.firstInWindow(`${subject} ${block.folder}`)) return;
      const where = brief(fromHome(block.folder));
      const what = 'serverName' in block.entry ? 'name' : 'command';
      notify(
        'warning',
        `${subject} cannot start for now. ${quoted(block.name)} in ${where} has the same ${what} and is not allowed, and VS Code has one deny list for all windows. Allow it there, or close that folder.`,
      );
    };
    for (const server of wanted) tell(`MCP server ${quoted(server.name)}`, server);
    for (const server of own)
      tell(
        `Your own MCP server ${quoted(server.name)}`,
        server,
        pass.records.map(({ folder }) => folder),
      );
  }

  afterServers(): void {
    if (!this.firstInWindow('after servers')) return;
    if (this.gate.state?.pass.servers.length) offerAutostartNever(this.memory, this.gate.settingsFile);
    const trustIsOff = vscode.workspace.getConfiguration().get('security.workspace.trust.enabled') === false;
    if (trustIsOff && this.firstEver('trust is off')) {
      notify(
        'warning',
        'Workspace Trust is switched off, so git and some MCP servers can run as a folder opens, before Pretrust can ask.',
        {
          'Open Setting': () =>
            vscode.commands.executeCommand('workbench.action.openSettings', 'security.workspace.trust.enabled'),
        },
      );
    }
  }

  private firstInWindow(topic: string): boolean {
    return !this.told.has(topic) && Boolean(this.told.add(topic));
  }

  private firstEver(topic: string): boolean {
    if (this.memory.get(topic) || !this.firstInWindow(topic)) return false;
    void this.memory.update(topic, true);
    return true;
  }
}
