// Opens the demo folder in a scratch profile: in desktop VS Code where there is one, else in code-server.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { writeDemoFolder } from './demo-folder.mjs';
import { manageCodeServer, profileFlags, scratchProfile, startCodeServer } from './tools/code-server.mjs';
import { findOnPath, run } from './tools/install.mjs';

const install = ['--install-extension', path.join(import.meta.dirname, '..', 'dist', 'pretrust.vsix')];
const profile = scratchProfile(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'pretrust-demo-'))));
const folder = path.join(profile.directory, 'home', 'demo');
const cleanUp = () => fs.rmSync(profile.directory, { recursive: true, force: true, maxRetries: 3 });
writeDemoFolder(folder);

try {
  if (findOnPath('code')) {
    const env = { ...process.env, PRETRUST_HOME: profile.env.PRETRUST_HOME };
    run('code', [...profileFlags(profile), ...install], { env });
    console.log('Opening the demo in VS Code. Close its window to finish.');
    run('code', [...profileFlags(profile), '--new-window', '--wait', folder], { env });
    cleanUp();
  } else {
    const password = randomBytes(12).toString('base64url');
    manageCodeServer(profile, install);
    const { url, stop } = await startCodeServer({ ...profile, env: { ...profile.env, PASSWORD: password } }, [
      '--auth',
      'password',
      folder,
    ]);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => void stop().then(cleanUp));
    console.log(`\nOpen      ${url}\nPassword  ${password}\n\nPress Ctrl+C to finish.`);
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  cleanUp();
  process.exitCode = 1;
}
