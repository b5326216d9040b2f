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
}

/** Carries a report that has changed. */
export const REPORT_NOTIFICATION = 'pretrust/report';
/** Gives every report. With `{ rescan: true }` the disk is read again first. */
export const REPORTS_REQUEST = 'pretrust/reports';
