// Finds the settings file that holds the lists. In a remote window no API says which side it is on, or where.

import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { localSettings, type UserSettings } from '@pretrust/enforcement';
import * as vscode from 'vscode';
import { remoteSettings } from './remote-settings.ts';

const REMEMBERED = 'settings location';
/** The settings are on the host, as in code-server. */
const ON_HOST = 'host';
/** A loading window has been seen to take 1.1 s. */
const TIMEOUT_MS = 10_000;

/** Makes the editor open the default Profile's settings and read them again. It clears a setting that is never set. */
export const touchSettings = async (): Promise<void> =>
  vscode.workspace.getConfiguration().update('pretrust.reload', undefined, vscode.ConfigurationTarget.Global);

/** `moved` settles if the settings turn out not to be where they were last time. */
export async function findSettings({
  globalStorageUri,
  globalState,
}: vscode.ExtensionContext): Promise<{ settings: UserSettings; moved?: Promise<UserSettings | undefined> }> {
  // Application settings live in the default Profile, whichever Profile the window uses.
  const profile = path.resolve(globalStorageUri.fsPath, '..', '..');
  const user = path.basename(path.dirname(profile)) === 'profiles' ? path.resolve(profile, '..', '..') : profile;
  const onHost = localSettings(path.join(user, 'settings.json'));
  if (vscode.env.remoteName === undefined) return { settings: onHost };

  const settingsAt = (location: string | undefined): UserSettings =>
    location === ON_HOST
      ? onHost
      : remoteSettings(location === undefined ? undefined : vscode.Uri.parse(location), onHost);
  const remember = (location: string | undefined): UserSettings => {
    if (location) void globalState.update(REMEMBERED, location);
    return settingsAt(location);
  };
  // This memory is kept on the user's side, like the settings. It saves the gate a second in its race.
  const remembered = globalState.get<string>(REMEMBERED);
  const unseen = locationAfter(touchSettings, onHost.file);
  if (!remembered) return { settings: remember((await unseen) ?? (await locationInTab(onHost.file))) };
  const moved = unseen.then((found) => (found && found !== remembered ? remember(found) : undefined));
  return { settings: settingsAt(remembered), moved };
}

/** Does something that makes the editor open the settings as a document, and gives where that document is. */
async function locationAfter(open: () => Thenable<unknown>, hostFile: string): Promise<string | undefined> {
  // A folder's own `settings.json` may be opened at the same moment, and must not pass for the user's.
  const locationOf = ({ uri }: vscode.TextDocument): string[] => {
    if (uri.scheme === 'vscode-userdata' && uri.path.endsWith('/User/settings.json')) return [uri.toString()];
    return uri.scheme === 'file' && uri.fsPath === hostFile ? [ON_HOST] : [];
  };
  const seen: string[] = [];
  const subscription = vscode.workspace.onDidOpenTextDocument((document) => seen.push(...locationOf(document)));
  // It fails if the file does not parse, but only after it has opened it.
  await Promise.race([Promise.allSettled([open()]), sleep(TIMEOUT_MS, undefined, { ref: false })]);
  subscription.dispose();
  // No event comes for a document that was open already.
  return seen[0] ?? vscode.workspace.textDocuments.flatMap(locationOf)[0];
}

/** The first way relies on behaviour that VS Code does not promise. This one shows a tab for a moment. */
async function locationInTab(hostFile: string): Promise<string | undefined> {
  const { tabGroups } = vscode.window;
  const tabs = (): vscode.Tab[] => tabGroups.all.flatMap((group) => group.tabs);
  const uriOf = ({ input }: vscode.Tab): vscode.Uri | undefined =>
    input instanceof vscode.TabInputText ? input.uri : undefined;
  const before = tabs().map((tab) => String(uriOf(tab)));
  const location = await locationAfter(
    () => vscode.commands.executeCommand('workbench.action.openApplicationSettingsJson'),
    hostFile,
  );
  const opened = tabs().filter(
    (tab) => uriOf(tab)?.path.endsWith('/settings.json') && !before.includes(String(uriOf(tab))),
  );
  void tabGroups.close(opened);
  return location;
}
