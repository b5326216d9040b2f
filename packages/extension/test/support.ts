// A real gate, store and settings file, in a window that stands in for VS Code.
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { onTestFinished } from 'vitest';
import { read, scratch, write } from '../../../test/support/files.ts';
import { questionsFor } from '../../core/src/present/index.ts';
import { localSettings, statusInWindow } from '../../enforcement/src/index.ts';
import { openContext, refreshed, scanFolder } from '../../system/src/index.ts';
import { Gate } from '../src/gate/gate.ts';

export const declaring = (servers) => ({ '.vscode/mcp.json': { servers } });
export const DOCS = { ...declaring({ docs: { command: 'node', args: ['docs.js'] } }), 'docs.js': '' };
export const ENTRY = { serverCommand: ['node', 'docs.js'] };
export const script = (name) => ({ command: 'node', args: [`${name}.js`] });

/** Computers that are given one `top` share their settings and folders, and with one `state` also their store. */
export function computer(
  settings = '{}',
  { top = write(scratch(), { 'User/settings.json': settings }), state = 'state' } = {},
) {
  const settingsFile = path.join(top, 'User', 'settings.json');
  const context = openContext({ store: path.join(top, state) });
  const report = (root) => scanFolder(refreshed(context), root);
  const named = (root, name) => report(root).launches.filter((launch) => launch.name === name);

  async function open(root, overrides = {}) {
    // As in VS Code, a write to the file takes effect only when the window reloads it.
    let effective = parse(read(settingsFile)) ?? {};
    const [started, stopped] = [[], []];
    const gate = new Gate(context, {
      appName: 'Visual Studio Code',
      version: '1.139.1',
      settings: localSettings(settingsFile),
      extensionsFolder: top,
      isTrusted: true,
      log: { info() {}, warn() {} },
      scopes: () => [{ root, key: root }],
      workspaceFile: () => undefined,
      // VS Code makes up a default for a setting that is declared as an object.
      setting: (key) => effective[key] ?? (key.startsWith('pretrust.owned') ? {} : undefined),
      userSetting: (key) => effective[key],
      isSetByPolicy: () => false,
      hasUnsavedSettings: () => false,
      label: (file) => path.relative(root, file),
      startServer: async ({ name }) => void started.push(name),
      stopServer: async ({ name }) => void stopped.push(name),
      reloadSettings: async () =>
        void setImmediate(() => {
          const before = JSON.stringify(effective);
          effective = parse(read(settingsFile)) ?? {};
          if (isOpen && JSON.stringify(effective) !== before) gate.settingsChanged();
        }),
      ...overrides,
    });
    let isOpen = true;
    const close = async () => {
      if (!isOpen) return;
      isOpen = false;
      await gate.refresh();
      await gate.dispose();
    };
    onTestFinished(close);
    await gate.start();
    await gate.settled();
    return { gate, started, stopped, close, status: (name) => statusInWindow(gate.view)(named(root, name))?.state };
  }

  return {
    top,
    context,
    settingsFile,
    open,
    folder: (name, files) => write(path.join(top, name), files),
    question: (root, name) => questionsFor(report(root), named(root, name))[0],
    decide: (root, name, answer) => context.store.decide(named(root, name), answer),
    setting: (key) => parse(read(settingsFile))[key],
    denied: () => parse(read(settingsFile))['chat.mcp.deniedServers'] ?? [],
  };
}
