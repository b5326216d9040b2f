// Turns code-server into the set-ups that it does not have by itself: another Profile, and a remote window.
import fs from 'node:fs';
import path from 'node:path';
import { codeServer } from '../../../scripts/tools/programs.mjs';
import { read, write } from '../../support/files.ts';

function patched(text, pattern, replacement) {
  if (!pattern.test(text)) throw new Error(`workbench.js no longer has ${pattern}`);
  return text.replace(pattern, replacement);
}

/** As with SSH, WSL or a container, the extensions run on the server and the settings are on the user's side. */
async function keepSettingsInBrowser(context, { withoutDocumentEvent }) {
  const file = path.join(codeServer().entry, '../../../lib/vscode/out/vs/code/browser/workbench/workbench.js');
  let body = patched(
    fs.readFileSync(file, 'utf8'),
    /get userRoamingDataHome\(\)\{return \w+\((\w+)\.file\(this\.userDataPath\)[^}]*\}\),"User"\)\}/,
    'get userRoamingDataHome(){return $1.file("/User").with({scheme:"vscode-userdata"})}',
  );
  // Stands for a later VS Code, in which clearing a setting that is not set opens no document.
  if (withoutDocumentEvent)
    body = patched(body, /async writeConfiguration\(\w+,(\w+),\w+=\{\}\)\{/, '$&if($1.key==="pretrust.reload")return;');
  await context.route('**/workbench/workbench.js', (route) => route.fulfill({ body, contentType: 'text/javascript' }));
}

/** code-server never finishes loading with a Profile that it has to create. */
async function addProfile(context, { directory }, name) {
  const location = { $mid: 1, scheme: 'vscode-remote', path: path.join(directory, 'data/User/profiles', name) };
  await context.addInitScript(
    (text) => localStorage.setItem('userDataProfiles', text),
    JSON.stringify([{ name, location }]),
  );
  const installed = JSON.parse(read(directory, 'extensions/extensions.json'));
  const inAll = installed.map((each) => ({ ...each, metadata: { ...each.metadata, isApplicationScoped: true } }));
  write(directory, { 'extensions/extensions.json': inAll });
}

/** Gives what to add to a window's address. */
export async function applySetup(context, profile, { remote, profileName } = {}) {
  if (remote) await keepSettingsInBrowser(context, remote);
  if (!profileName) return {};
  await addProfile(context, profile, profileName);
  return { payload: JSON.stringify([['profile', profileName]]) };
}
