// What a machine policy means in the window, besides the decisions that it makes.
import { brief, count, isLocked, type LaunchReport, listOf, type Policy, quoted, unique } from '@pretrust/core';
import { POLICY_SAYS } from '@pretrust/system';
import * as vscode from 'vscode';
import { userValue } from './gate/user-settings.ts';
import { type Actions, notify, reporting } from './notify.ts';
import { AUTOSTART, setAutostartNever } from './review/autostart.ts';

export class Organisation {
  private readonly told = new Set<string>();
  private setting = false;

  constructor(private readonly settingsFile: string) {}

  apply(policy: Policy | undefined, launches: readonly LaunchReport[]): void {
    if (!policy) return;
    if (policy.requireAutostartNever && userValue(AUTOSTART) !== 'never' && !this.setting) void this.setAutostart();
    const { helpUrl, broken } = policy;
    const help: Actions = helpUrl ? { 'Get Help': () => vscode.env.openExternal(vscode.Uri.parse(helpUrl)) } : {};
    const news = launches.filter(
      (launch) => launch.kind === 'mcp-server' && isLocked(launch) && !this.told.has(launch.place),
    );
    const [first] = news;
    if (!first?.policy) return;
    for (const { place } of news) this.told.add(place);
    const names = unique(news.map(({ name }) => quoted(name)));
    const which = names.length > 3 ? count(names.length, 'MCP server') : `MCP server ${listOf(names)}`;
    const why =
      names.length > 1 && !broken
        ? "your organisation's policy does not permit them"
        : POLICY_SAYS[first.policy.verdict];
    notify(
      broken ? 'error' : 'warning',
      `${which} cannot be allowed: ${why}.${broken ? ` ${brief(broken.file)}: ${brief(broken.reason)}.` : ''}`,
      help,
    );
  }

  /** After a failure it is not tried again in this window. */
  private setAutostart(): Promise<void> {
    this.setting = true;
    return reporting(async () => {
      await setAutostartNever(this.settingsFile);
      this.setting = false;
    });
  }
}
