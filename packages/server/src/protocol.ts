// How the language server, which alone scans a window's folders, shares its reports with the extension.
import type { Report } from '@pretrust/core/model';

/** A report on the files as they are saved. A decision is never about an editor's buffer. */
export interface FolderReport extends Report {
  /** The folder, or the workspace file. */
  readonly key: string;
  /** False while it covers only the top of the folder. */
  readonly walked: boolean;
}

export interface InitializationOptions {
  /** Asks for reports: on the workspace folders, and on these configs outside them. */
  readonly reportOn?: readonly { readonly key: string; readonly root: string; readonly only?: readonly string[] }[];
  /** Scan only the folders in `reportOn`, and read them through the client. `rulePages` is a directory's URI. */
  readonly virtual?: { readonly rulePages: string };
}

/** Carries a report that has changed. */
export const REPORT_NOTIFICATION = 'pretrust/report';
/** Sends each report that has changed, and gives the keys of all. With `{ rescan: true }` the disk is read again first. */
export const CATCH_UP_REQUEST = 'pretrust/catchUp';

/** Takes a directory's path and gives its entries. Only a server for virtual folders asks. */
export const LIST_REQUEST = 'pretrust/list';
/** Takes a `ReadParams` and gives the file's bytes in hex, or fails if it is larger than the limit. */
export const READ_REQUEST = 'pretrust/read';

export interface ReadParams {
  readonly path: string;
  readonly limit: number;
}

export type FileAnswer<T> = { readonly value: T } | { readonly error: string };

/** The home in a report on a virtual folder. Nothing is there: the machine that would run the folder is not known. */
export const VIRTUAL_HOME = '/home/you';
