import { muteKey } from '@pretrust/core';
import { brief, visible } from '@pretrust/core/text';
import { fromHome, type Store } from '@pretrust/system';
import * as vscode from 'vscode';
import { notify, withoutIcons } from '../ui/notify.ts';

export async function unmute(store: Store): Promise<void> {
  const items = store.mutes.all().map((record) => ({
    record,
    label: record.rule,
    description: record.finding
      ? withoutIcons(`accepted in ${brief(fromHome(record.finding.folder))}`)
      : 'muted in every folder',
    detail: record.finding && withoutIcons(visible(record.finding.message)),
  }));
  if (items.length === 0) return notify('info', 'You have muted no rule and accepted no finding.');
  const picked = await vscode.window.showQuickPick(items, { title: 'Report Again', canPickMany: true });
  for (const { record } of picked ?? []) store.mutes.delete(muteKey(record));
}
