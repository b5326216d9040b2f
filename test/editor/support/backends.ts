// The two editors that the scenarios run on. PRETRUST_EDITOR=desktop picks the second.
import os from 'node:os';
import path from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron, chromium as chromiumDriver } from 'playwright-core';
import { manageCodeServer, profileFlags, startCodeServer } from '../../../scripts/tools/code-server.mjs';
import { run } from '../../../scripts/tools/install.mjs';
import { chromium, codeServer } from '../../../scripts/tools/programs.mjs';
import { applySetup } from './setups.ts';

const trustFlags = (trusted) => (trusted ? ['--disable-workspace-trust'] : []);

const inBrowser = {
  prepare: () => [codeServer(), chromium()],
  manage: manageCodeServer,

  async start(profile, trusted, setup) {
    const server = await startCodeServer(profile, ['--auth', 'none', ...trustFlags(trusted)]);
    const browser = await chromiumDriver.launch({
      executablePath: chromium(),
      args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    const context = await browser.newContext({ viewport: { width: 1200, height: 750 } });
    const more = await applySetup(context, profile, setup);
    return {
      async open(target) {
        const page = await context.newPage();
        const query = new URLSearchParams({
          [target.endsWith('.code-workspace') ? 'workspace' : 'folder']: target,
          ...more,
        });
        await page.goto(`${server.url}/?${query}`);
        return page;
      },
      // Leaving the page, unlike killing it, lets the workbench save its state and shut its extensions down.
      async close(page) {
        await page.goto('about:blank');
        // If the page goes before its farewell is sent, the server keeps the window's extension host for a reconnection.
        await page.waitForTimeout(500);
        await page.close();
      },
      async stop() {
        await browser.close();
        await server.stop();
      },
    };
  },
};

const download = () =>
  downloadAndUnzipVSCode({
    version: '1.139.1',
    cachePath: path.join(os.homedir(), '.cache', 'pretrust-tools', 'vscode'),
  });

const onDesktop = {
  prepare: download,

  async manage(profile, flags) {
    run(resolveCliPathFromVSCodeExecutablePath(await download()), [...profileFlags(profile), ...flags], {
      env: { ...process.env, ...profile.env },
    });
  },

  async start(profile, trusted, setup) {
    if (setup) throw new Error('Profiles and remote windows are set up only in code-server.');
    const executablePath = await download();
    const env = { ...process.env, ...profile.env };
    let app;
    return {
      async open(target) {
        const args = [
          ...profileFlags(profile),
          ...trustFlags(trusted),
          '--skip-welcome',
          '--disable-updates',
          '--new-window',
          target,
        ];
        if (app?.windows().length) {
          const [page] = await Promise.all([
            app.waitForEvent('window'),
            onDesktop.manage(profile, ['--new-window', target]),
          ]);
          return page;
        }
        await app?.close();
        app = await _electron.launch({ executablePath, args, env });
        return app.firstWindow();
      },
      close: (page) => page.close(),
      stop: () => app?.close(),
    };
  },
};

export const backend = process.env.PRETRUST_EDITOR === 'desktop' ? onDesktop : inBrowser;
