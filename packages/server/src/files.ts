// What the server needs from the place where the folders are: this machine's disk, or the editor's file systems.
import type { Host, Report } from '@pretrust/core/model';
import type { CodeAction, Range } from 'vscode-languageserver';
import type { FolderReport } from './protocol.ts';

export interface Listener {
  /** The text of the open documents, by path. */
  readonly buffers: ReadonlyMap<string, string>;
  onReport(): void;
  onSavedReport(report: FolderReport): void;
  onError(error: unknown): void;
}

export interface Target {
  readonly key: string;
  readonly root: string;
  /** Read only the configs at these paths, and nothing of git's. */
  readonly only?: readonly string[];
  /** For the directory of a lone file, which may be the whole home. */
  readonly topOnly?: boolean;
}

/** A folder whose report is kept current. */
export interface LiveFolder {
  /** With the unsaved edits. */
  readonly report: Report | undefined;
  readonly saved: FolderReport | undefined;
  bufferChanged(file: string): void;
  filesChanged(files: readonly string[]): void;
  /** Finishes a pending scan, since an edit must not be computed from an older report. */
  catchUp(rescan?: boolean): Promise<void> | void;
  dispose(): void;
}

/** The commands that write to the user's store or disk, and the code actions that offer them. */
export interface StoreCommands {
  readonly names: readonly string[];
  actionsAt(report: Report, file: string, range: Range): CodeAction[];
  execute(command: string, args: readonly unknown[], folders: readonly LiveFolder[]): Promise<void>;
}

export interface Files extends Pick<Host, 'paths' | 'home'> {
  /** Undefined for anything that is not a file. */
  pathOf(uri: string): string | undefined;
  uriOf(file: string): string;
  /** The URI of a rule's page. */
  pageOf(rule: string): string;
  open(target: Target, listener: Listener): LiveFolder;
  /** The path under which a folder of the workspace is scanned. `pathOf` and `uriOf` translate from then on. */
  rootOf?(folder: string): string;
  /** Ends that translation. */
  forget?(root: string): void;
  /** The project around a file that was opened with no workspace. */
  projectOf?(file: string): string | undefined;
  readonly commands?: StoreCommands;
}
