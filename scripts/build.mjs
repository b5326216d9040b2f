// Bundles the CLI into dist/cli and lays the extension out in dist/extension.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

process.chdir(path.join(import.meta.dirname, '..'));

/** Imports that stay separate files, by what is imported. */
const SPLIT = {
  '@pretrust/server': './server.cjs',
  './index.ts': './main.cjs',
  './language-client.ts': './language-client.cjs',
};

/**
 * @param {string} outdir
 * @param {Record<string, string>} entryPoints
 */
function bundle(outdir, entryPoints) {
  return build({
    entryPoints,
    outdir,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    minify: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    external: ['vscode'],
    // jsonc-parser's default build loads its parts in a way that no bundler can follow.
    mainFields: ['module', 'main'],
    // `require` is faster than starting Node's module loader, and works in every extension host.
    supported: { 'dynamic-import': false },
    logLevel: 'warning',
    plugins: [
      {
        name: 'split',
        setup(plugin) {
          plugin.onResolve({ filter: /./ }, ({ path: name, kind }) => {
            const file = kind === 'dynamic-import' && Object.entries(SPLIT).find(([from]) => from === name)?.[1];
            return file ? { path: file, external: true } : undefined;
          });
        },
      },
    ],
  });
}

fs.rmSync('dist/cli', { recursive: true, force: true });
fs.rmSync('dist/extension', { recursive: true, force: true });
await Promise.all([
  bundle('dist/cli', {
    pretrust: 'packages/cli/src/bin.ts',
    main: 'packages/cli/src/index.ts',
    server: 'packages/server/src/index.ts',
  }),
  bundle('dist/extension', {
    extension: 'packages/extension/src/extension.ts',
    'language-client': 'packages/extension/src/language-client.ts',
    uninstall: 'packages/extension/src/uninstall.ts',
  }),
]);
fs.chmodSync('dist/cli/pretrust.cjs', 0o755);
fs.cpSync('docs/rules', 'dist/cli/rules', { recursive: true });

fs.cpSync('dist/cli', 'dist/extension/cli', { recursive: true });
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
