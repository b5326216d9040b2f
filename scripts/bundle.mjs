// How the source is cut into bundles, so that each way in compiles only what it uses.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

/** Each is one file, which all bundles share and load when a name in it is first used. A stand-in has no default export. */
const LIBRARIES = {
  yaml: ['yaml'],
  shell: ['unbash'],
  javascript: ['@babel/parser'],
  python: ['@lezer/python'],
  toml: ['smol-toml', 'toml-eslint-parser'],
  xml: ['@rgrove/parse-xml'],
  versions: ['semver', '@renovatebot/pep440'],
  text: ['diff', 'dotenv'],
  writing: ['atomically', 'proper-lockfile'],
  sandbox: ['@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-manager.js'],
  mcp: ['@modelcontextprotocol/client'],
  archives: ['yauzl', 'modern-tar', 'fflate', 'crc-32'],
};
/** Node's own modules that are slow to load and that a scan has no use for. */
const SLOW_BUILT_INS = [
  'child_process',
  'crypto',
  'readline',
  'stream',
  'timers/promises',
  'tty',
  'worker_threads',
  'zlib',
];

/**
 * It throws if the file has been renamed, which would otherwise only make the bundles slower.
 * @param {string} name
 */
const inCore = (name) => fs.realpathSync(path.join(import.meta.dirname, `../packages/core/src/${name}.ts`));

/** The core's ways into the binder, the rules and the listed places. A decision takes them only when something has changed. */
const EXPLAINING = [
  'binding/bind',
  'binding/binder',
  'effects/trace-launch',
  'listed/index',
  'scan/judge',
  'scan/examine',
  'scan/scan',
].map(inCore);

/** The core cannot import Node's, since it also runs in a browser. */
const PORTABLE_SHA256 = inCore('model/sha256');
const NATIVE_SHA256 = path.join(import.meta.dirname, '../packages/system/src/disk/sha256.ts');

/** Dynamic imports that stay separate files, by what is imported. */
const SPLIT = {
  '@pretrust/server': './server.cjs',
  './language-client.ts': './language-client.cjs',
};

/** @type {import('esbuild').BuildOptions} */
const COMMON = {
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
};

/**
 * The core is synchronous, so it cannot `await import()` a parser. It imports names as usual, and gets this stand-in.
 * The proxy is the prototype, because that is what esbuild keeps when it copies a module's exports.
 * @param {string} expression
 */
const standInFor = (expression) => `let real;
module.exports = Object.create(new Proxy({}, { get: (_, name) => name === '__esModule' ? undefined : (real ??= ${expression})[name] }));`;

/**
 * A stand-in cannot list its names, which code that tsc compiled from `import * as` relies on.
 * @param {string} importer
 */
const takesStandIns = (importer) => !/node_modules[\\/](?!(commander|cross-spawn)[\\/])/.test(importer);

/**
 * @param {string} libraries Where the shared files are, as seen from the bundle.
 * @returns {import('esbuild').Plugin}
 */
const splitting = (libraries) => ({
  name: 'splitting',
  setup(plugin) {
    plugin.onResolve({ filter: /./ }, ({ path: name, kind, namespace, importer }) => {
      if (namespace === 'lazy' || namespace === 'once') return { path: name, external: !path.isAbsolute(name) };
      const own = path.resolve(importer, '..', name);
      if (EXPLAINING.includes(own))
        return { path: own, namespace: 'lazy', pluginData: `require(${JSON.stringify(own)})` };
      // esbuild would copy all of such a module's members for each file that imports it.
      if (/^node:(fs|os|path)$/.test(name) && !importer.includes('node_modules'))
        return { path: name, namespace: 'once' };
      if (own === PORTABLE_SHA256) return { path: NATIVE_SHA256 };
      const split = kind === 'dynamic-import' && Object.entries(SPLIT).find(([from]) => from === name)?.[1];
      if (split) return { path: split, external: true };
      if (!takesStandIns(importer)) return undefined;
      const file = Object.entries(LIBRARIES).find(([, names]) => names.includes(name))?.[0];
      const real = file
        ? `require('${libraries}/${file}.cjs')['${name}']`
        : SLOW_BUILT_INS.includes(name.replace('node:', '')) && `require('${name}')`;
      return real ? { path: name, namespace: 'lazy', pluginData: real } : undefined;
    });
    plugin.onLoad({ filter: /./, namespace: 'once' }, ({ path: name }) => ({
      contents: `export default require('${name}');`,
    }));
    plugin.onLoad({ filter: /./, namespace: 'lazy' }, ({ pluginData }) => ({ contents: standInFor(pluginData) }));
  },
});

/**
 * @param {string} outdir
 * @param {Record<string, string>} entryPoints
 * @param {string} libraries
 */
export const bundle = (outdir, entryPoints, libraries) =>
  build({
    ...COMMON,
    outdir,
    entryPoints,
    define: { SHARED_FILES: JSON.stringify(libraries) },
    plugins: [splitting(libraries)],
  });

/** @param {string} outdir */
export const bundleLibraries = (outdir) =>
  Promise.all(
    Object.entries(LIBRARIES).map(([file, names]) =>
      build({
        ...COMMON,
        outfile: path.join(outdir, `${file}.cjs`),
        // The sandbox's runtime looks for a file beside itself.
        ...(file === 'sandbox' && {
          banner: { js: "const ownUrl = require('node:url').pathToFileURL(__dirname + '/sandbox.cjs').href;" },
          define: { 'import.meta.url': 'ownUrl' },
        }),
        stdin: { contents: names.map((name) => `export * as '${name}' from '${name}';`).join('\n'), resolveDir: '.' },
      }),
    ),
  );
