// A terminal whose shell runs in `pretrust sandbox`.
import * as vscode from 'vscode';

/** The terminal would otherwise close over what the sandbox says at its end. */
const STAYS_OPEN = '"$@"; printf "Press Enter to close this terminal."; read -r _';

async function terminalOptions(extension: vscode.ExtensionContext): Promise<vscode.TerminalOptions | undefined> {
  if (process.platform === 'win32') throw new Error('The sandbox needs Linux or macOS. Open this folder in WSL.');
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Error('Open a folder first, since the sandbox is made for one.');
  const folder = others.length > 0 ? await vscode.window.showWorkspaceFolderPick() : first;
  return (
    folder && {
      name: 'Sandbox',
      iconPath: new vscode.ThemeIcon('shield'),
      cwd: folder.uri,
      shellPath: '/bin/sh',
      shellArgs: ['-c', STAYS_OPEN, 'sh', process.execPath, extension.asAbsolutePath('cli/pretrust.cjs'), 'sandbox'],
      // The folder's settings can add variables to a terminal, and those would act outside the sandbox.
      strictEnv: true,
      env: { ...process.env, TERM: 'xterm-256color', ELECTRON_RUN_AS_NODE: '1' },
      isTransient: true,
    }
  );
}

export async function openSandboxTerminal(extension: vscode.ExtensionContext): Promise<void> {
  const options = await terminalOptions(extension);
  if (options) vscode.window.createTerminal(options).show();
}

export const sandboxProfile = (extension: vscode.ExtensionContext): vscode.Disposable =>
  vscode.window.registerTerminalProfileProvider('pretrust.sandbox', {
    provideTerminalProfile: async () => {
      const options = await terminalOptions(extension);
      return options && new vscode.TerminalProfile(options);
    },
  });
