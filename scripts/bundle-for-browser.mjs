import { build } from 'esbuild';

/**
 * `dotenv` requires four of Node's modules when it loads. Its parser, which is all that the core calls, uses none.
 * Only that package gets empty modules, so a Node import anywhere else still fails the build.
 * @type {import('esbuild').Plugin}
 */
const dotenvWithoutNode = {
  name: 'dotenv-without-node',
  setup(plugin) {
    plugin.onResolve({ filter: /^(fs|os|path|url)$/ }, ({ path, importer }) =>
      /node_modules[\\/]dotenv[\\/]/.test(importer) ? { path, namespace: 'empty' } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
  },
};

/** @param {import('esbuild').BuildOptions} options */
export const bundleForBrowser = (options) =>
  build({ ...options, bundle: true, platform: 'browser', plugins: [dotenvWithoutNode] });
