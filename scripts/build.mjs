// Bundles the CLI into dist/cli and the library into dist/library, and lays the extension out in dist/extension.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { bundle } from './bundle.mjs';
import { bundleForBrowser } from './bundle-for-browser.mjs';
import { WARM_UP } from './warm-up-repository.mjs';
import { writeFiles } from './write-files.mjs';

process.chdir(path.join(import.meta.dirname, '..'));

for (const part of ['library', 'extension']) fs.rmSync(`dist/${part}`, { recursive: true, force: true });
await Promise.all([
  import('./build-cli.mjs'),
  bundle('dist/library', { index: 'packages/library/src/index.ts' }, '../cli/lib'),
  bundle(
    'dist/extension',
    {
      extension: 'packages/extension/src/extension.ts',
      'language-client': 'packages/extension/src/language-client.ts',
      checker: 'packages/extension/src/checker.ts',
      uninstall: 'packages/extension/src/uninstall.ts',
    },
    './cli/lib',
  ),
  bundleForBrowser({
    entryPoints: ['packages/extension/src/web.ts'],
    outfile: 'dist/extension/web/extension.js',
    format: 'cjs',
    external: ['vscode'],
    minify: true,
  }),
  bundleForBrowser({
    entryPoints: ['packages/server/src/worker.ts'],
    outfile: 'dist/extension/web/server.js',
    minify: true,
  }),
]);

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'packages/library/tsconfig.types.json'], {
  stdio: 'inherit',
});
// One CommonJS bundle serves both `import` and `require`, and this makes TypeScript read its types that way too.
fs.writeFileSync('dist/library/package.json', '{ "type": "commonjs" }\n');

const top = fs.mkdtempSync(path.join(os.tmpdir(), 'pretrust-sample-'));
const sample = writeFiles(path.join(top, 'app'), WARM_UP);
// The only agent on this PATH answers the question about a flag, and does nothing else.
const PATH = writeFiles(path.join(top, 'bin'), { claude: `#!/bin/sh\necho "'--project-config-root <dir>'"\n` });
fs.chmodSync(path.join(PATH, 'claude'), 0o755);
/** @param {string[]} commands */
const warmUp = (...commands) =>
  execFileSync(process.execPath, [path.resolve('dist/cli/write-code-cache.cjs'), ...commands], {
    cwd: sample,
    stdio: 'pipe',
    input: 'y\n'.repeat(200),
    env: { PATH, HOME: path.join(top, 'home'), PRETRUST_HOME: path.join(top, 'state') },
  });
try {
  // The cache of `guard` is for a folder that it has checked before.
  warmUp('scan', 'scan --format json', 'review --all', 'guard --shim -- claude');
  for (const file of fs.readdirSync('dist/cli')) if (/^guard.*cache$/.test(file)) fs.rmSync(`dist/cli/${file}`);
  warmUp('guard --ask --skip-refused --shim -- claude');
} finally {
  for (const used of [top, 'dist/cli/write-code-cache.cjs']) fs.rmSync(used, { recursive: true });
}

// The editor brings a Node of its own, to which this one's bytecode is of no use.
fs.cpSync('dist/cli', 'dist/extension/cli', { recursive: true, filter: (file) => !file.endsWith('.cache') });
fs.cpSync('packages/extension/media', 'dist/extension/media', {
  recursive: true,
  filter: (file) => !file.endsWith('.svg'),
});
fs.copyFileSync('LICENSE', 'dist/extension/LICENSE');
fs.copyFileSync('packages/extension/README.md', 'dist/extension/README.md');
// The workspace's name cannot be the root package's, and the dependencies are in the bundles.
const {
  dependencies: _bundled,
  private: _private,
  ...manifest
} = JSON.parse(fs.readFileSync('packages/extension/package.json', 'utf8'));
const { name, version } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
fs.writeFileSync(
  'dist/extension/package.json',
  JSON.stringify({ ...manifest, name, version, files: ['**/*'] }, undefined, 2),
);
