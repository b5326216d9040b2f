// What the user is told about the gate itself, each at most once.

import { unique } from '@pretrust/core/model';
import { brief, listOf, quoted } from '@pretrust/core/text';
import { type CheckedServer, type EnforcementProblem, remoteOf } from '@pretrust/enforcement';
import { fromHome } from '@pretrust/system';
import * as vscode from 'vscode';
import { Gate } from '../gate/gate.ts';
import { type GateView } from '../gate/machine.ts';
import { firstTimes, notify, openFile } from '../ui/notify.ts';

export class GateNotices {
  private readonly isFirst = firstTimes();

  constructor(
    private readonly memory: vscode.Memento,
    private readonly gate: Gate,
  ) {
    gate.on('late', (servers) => this.mayHaveRun(servers));
    gate.on('change', ({ checking }) => checking || this.collisions());
    gate.on('change', (view) => this.heldElsewhere(view));
    gate.on('change', (view) => this.notLifted(view));
  }

  /** A problem with the set-up is explained once ever, unless the user asks `again`. */
  notEnforced({ cause, reason, advice, file }: EnforcementProblem, again: boolean): void {
    if (cause === 'setup' && !this.isFirstEver(reason) && !again) return;
    notify(
      'warning',
      `"Don't Start" is not enforced. ${reason} ${advice}`,
      file ? { 'Open Settings': () => openFile(file) } : {},
    );
  }

  private mayHaveRun(servers: readonly CheckedServer[]): void {
    const names = listOf(servers.map(({ name }) => quoted(name)));
    const which =
      servers.length > 1 ? `MCP servers ${names} start by themselves` : `MCP server ${names} starts by itself`;
    const offer = { 'Turn On Strict Mode': () => vscode.commands.executeCommand('pretrust.turnOnStrictMode') };
    const text = `${which} and may have run before Pretrust could step in. Pretrust has stopped what VS Code started.`;
    notify('error', text, this.gate.view.isStrict ? {} : offer);
  }

  private notLifted({ servers, writeProblem }: GateView): void {
    const names = servers.flatMap(({ allowed, inDenyList, name }) => (allowed && inDenyList ? quoted(name) : []));
    if (!writeProblem || names.length === 0 || !this.isFirst(`${names} ${writeProblem.reason}`)) return;
    const { reason, advice, file = '' } = writeProblem;
    notify('warning', `The block on ${listOf(names)} could not be lifted. ${reason} ${advice}`, {
      'Open Settings': () => openFile(file),
    });
  }

  private heldElsewhere({ servers, paused }: GateView): void {
    const { enforcer, refresh } = this.gate;
    for (const server of servers.filter(({ allowed, inDenyList }) => allowed && inDenyList && !paused)) {
      const claims = enforcer.foreign.claimsOn(server);
      const where = listOf(unique(claims.map((claim) => brief(remoteOf(claim) ?? 'a computer of yours'))));
      if (claims.length === 0 || !this.isFirst(`${server.decisionKey} ${where}`)) continue;
      const text = `MCP server ${quoted(server.name)} is allowed here, but Pretrust on ${where} blocks the same server, and VS Code has one deny list for all of them. A window that needs the block there puts it back.`;
      const lift = (): Promise<void> => {
        enforcer.foreign.lift(claims);
        return refresh();
      };
      notify('warning', text, { 'Lift That Block': lift });
    }
  }

  private collisions(): void {
    for (const { name, isOwn, block } of this.gate.enforcer.collisions()) {
      const subject = `${isOwn ? 'Your own MCP' : 'MCP'} server ${quoted(name)}`;
      const cause = `${quoted(block.name)} in ${brief(fromHome(block.folder))} has the same ${'serverName' in block.entry ? 'name' : 'command'} and is not allowed`;
      const isHere = !isOwn && this.gate.window.scopes().some(({ key }) => key === block.folder);
      const advice = isHere
        ? ', and VS Code cannot tell the two apart. Give one of them another name, or allow both.'
        : ', and VS Code has one deny list for all windows. Allow it there, or close that folder.';
      const text = `${subject} cannot start for now. ${cause}${advice}`;
      if (this.isFirst(`${subject} ${block.folder}`)) notify('warning', text);
    }
  }

  private isFirstEver(topic: string): boolean {
    if (this.memory.get(topic) || !this.isFirst(topic)) return false;
    void this.memory.update(topic, true);
    return true;
  }
}
