import fs from 'node:fs';
import { VS_CODE } from '@pretrust/core';
import { Folder, type LaunchReport, placeKey, type Report, unique } from '@pretrust/core/model';
import { type Context, type EditorRecord, refreshed, withLock } from '@pretrust/system';
import { updatedRecord } from '../model/block-list.ts';
import type { BlockStatus, Enforcer, UndoStep } from '../model/enforcer.ts';
import { NOT_STRICT, removeAllBlocks } from './editor-record.ts';
import { writeLists } from './lists.ts';
import { allowedServers, formOf, readEditorConfigs, recordedServers } from './servers.ts';
import { localSettings } from './user-settings.ts';

/** VS Code from outside: carries a decision to every editor that has the extension, whether or not it is open. */
export class VsCodeEnforcer implements Enforcer<readonly string[]> {
  readonly target = VS_CODE.name;

  constructor(
    private readonly context: Context,
    private readonly editors: readonly EditorRecord[] = context.store.editors.all(),
  ) {}

  /** The folders to record. */
  plan(reports: readonly Report[]): string[] {
    const { host, store } = this.context;
    if (this.activeEditors().length === 0) return [];
    // An entry can hold the folder's path, which the editor may spell in another case than the terminal.
    const known = store.folders.all().map(({ folder }) => folder);
    const spellings = (root: string): string[] =>
      known.filter((folder) => placeKey(host, folder) === placeKey(host, root));
    return unique(reports.flatMap(({ root }) => [root, ...spellings(root)]));
  }

  async apply(roots: readonly string[]): Promise<void> {
    const { host, store } = this.context;
    // The decisions are read again under a lock, or an older view would block what another command has just allowed.
    for (const root of roots)
      await withLock(store.folders.directory, async () => {
        const { servers } = readEditorConfigs(new Folder(host, root));
        const { contents } = allowedServers(refreshed(this.context), { root });
        const current = recordedServers(servers, (server) => contents.get(formOf(server)));
        const record = updatedRecord(root, current, store.folders.find(root)?.servers ?? [], () => true);
        if (record.servers.length > 0) store.folders.put(record);
      });
    for (const { settingsFile } of this.activeEditors())
      await writeLists(this.context, localSettings(settingsFile), { records: [] });
  }

  /** Only a window can read its effective settings. */
  readBack(): (launch: LaunchReport) => BlockStatus {
    const { target } = this;
    const detail = 'up to the Pretrust extension, whose status bar item says whether the block holds';
    return ({ kind }) =>
      kind === 'mcp-server'
        ? { target, state: 'unknown', detail }
        : { target, state: 'not enforced', detail: 'its deny list holds only MCP servers' };
  }

  /** Unlike "Remove All Blocks", this also ends strict mode. */
  undo(): UndoStep[] {
    const { store } = this.context;
    return this.editors.flatMap((editor) => {
      const { settingsFile: file, remote, paused, awaitsRemoval } = editor;
      if (!remote) return { file, run: () => removeAllBlocks(store, localSettings(file), NOT_STRICT) };
      return paused && !awaitsRemoval ? [] : { file, run: () => this.askWindowToRemove(editor) };
    });
  }

  private askWindowToRemove(editor: EditorRecord): void {
    this.context.store.editors.put({ ...editor, ...NOT_STRICT, paused: true, awaitsRemoval: true });
    throw new Error(
      'Only a remote window can edit the settings on its other side. One that is open now takes the entries out. Otherwise run "Pretrust: Remove All Blocks" in one.',
    );
  }

  private activeEditors(): EditorRecord[] {
    return this.editors.filter(({ paused, remote, settingsFile }) => !paused && !remote && fs.existsSync(settingsFile));
  }
}
