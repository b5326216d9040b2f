import fs from 'node:fs';
import { VS_CODE } from '@pretrust/core';
import { Folder, type LaunchReport, type Report } from '@pretrust/core/model';
import type { Context, EditorRecord, FolderRecord } from '@pretrust/system';
import { updatedRecord } from '../model/block-list.ts';
import type { BlockStatus, Enforcer, UndoStep } from '../model/enforcer.ts';
import { readEditorConfigs, recordedServers } from './servers.ts';
import { removeAllBlocks, writeLists } from './settings.ts';

/** VS Code from outside: carries a decision to every editor that has the extension, whether or not it is open. */
export class VsCodeEnforcer implements Enforcer<readonly FolderRecord[]> {
  readonly target = VS_CODE.name;

  constructor(
    private readonly context: Context,
    private readonly editors: readonly EditorRecord[] = context.store.editors.all(),
  ) {}

  plan(reports: readonly Report[]): FolderRecord[] {
    const { host, store, snapshot } = this.context;
    return (this.activeEditors().length > 0 ? reports : []).map(({ root }) => {
      const { servers } = readEditorConfigs(new Folder(host, root));
      const current = recordedServers(servers, (server) => server.content(snapshot));
      return updatedRecord(root, current, store.folders.find(root)?.servers ?? [], () => true);
    });
  }

  async apply(records: readonly FolderRecord[]): Promise<void> {
    for (const record of records) if (record.servers.length > 0) await this.context.store.folders.put(record);
    for (const { settingsFile } of this.activeEditors()) await writeLists(this.context, settingsFile);
  }

  /** Only a window can read its effective settings. */
  readBack(): (launch: LaunchReport) => BlockStatus {
    const { target } = this;
    const detail = 'up to the Pretrust extension, whose status bar item says whether the block holds';
    return ({ kind }) =>
      kind === 'mcp-server' ? { target, state: 'unknown', detail } : { target, state: 'not enforced' };
  }

  undo(): UndoStep[] {
    return this.editors.map(({ settingsFile: file }) => ({
      file,
      run: () => removeAllBlocks(this.context.store, file),
    }));
  }

  private activeEditors(): EditorRecord[] {
    return this.editors.filter(({ paused, settingsFile }) => !paused && fs.existsSync(settingsFile));
  }
}
