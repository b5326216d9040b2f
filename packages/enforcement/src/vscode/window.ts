import { type UserSettings } from './user-settings.ts';
/** A directory from which a window loads servers. */
export interface Scope {
  readonly root: string;
  /** What its record is kept under: the folder, or the workspace file. Another window may have that file's directory open. */
  readonly key: string;
  /** The workspace folder's index, which is part of a server's id. */
  readonly index?: number;
  /** Set for the directory of a workspace file that is not itself a folder of the window. */
  readonly only?: readonly string[];
  /** The editor has another spelling of the root for `${workspaceFolder}`, as with a slash at its end. */
  readonly isRespelled?: boolean;
}

/** What enforcement needs from an open window. The extension answers with VS Code's API, and tests with a fake. */
export interface EditorWindow {
  readonly appName: string;
  readonly version: string;
  readonly settings: UserSettings;
  readonly extensionsFolder: string;
  readonly log: { info(message: string): void; warn(message: string): void };
  scopes(): Scope[];
  workspaceFile(): string | undefined;
  /** The value that is in effect in this window. */
  setting(key: string): unknown;
  /** The user's own value, which no folder can change. */
  userSetting(key: string): unknown;
  isSetByPolicy(key: string): boolean;
  hasUnsavedSettings(): boolean;
  reloadSettings(): Promise<void>;
  /** A path as the editor shows it. */
  label(file: string): string;
}

/** Before 1.130 the list reads back, but nothing enforces it. */
export function hasDenyList({ version }: Pick<EditorWindow, 'version'>): boolean {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major > 1 || minor >= 130;
}

/** Builds of VS Code's own source. Any other editor may start servers through an agent of its own. */
const PLAIN_BUILDS = /^(Visual Studio Code|VSCodium|Code - OSS|code-server|OpenVSCode Server)\b/;

export const isFork = ({ appName }: EditorWindow): boolean => !PLAIN_BUILDS.test(appName);
