// An oxlint plugin: imports run one way, between packages and between the folders of a package.
import fs from 'node:fs';
import path from 'node:path';

/** Packages and their folders, lowest first. The files directly in a package's `src` come after all of its folders. */
const LAYERS = Object.entries({
  core: `model text syntax packages lookup clients/shared clients/starts clients/vscode clients git offers listed binding/site binding/commands
    binding/code binding/files binding policy approvals effects/process effects/shell effects/code effects/programs effects fixes
    rules scan comparison export present`,
  system: 'disk store tree archive git registries advisories',
  enforcement: 'model agents terminal git vscode',
  sandbox: 'confine equip',
  proxy: 'mcp pins relay servers',
  library: '',
  server: '',
  extension: 'gate reports ui notices review views virtual commands',
  cli: 'terminal formats servers commands',
}).flatMap(([name, folders]) => [...(folders.match(/\S+/g) ?? []), '.'].map((at) => path.posix.join(name, 'src', at)));

const PACKAGES = path.join(import.meta.dirname, '..', 'packages');

/** @param {string} file */
const layerOf = (file) => path.relative(PACKAGES, path.dirname(file)).replaceAll(path.sep, '/');
/** @param {string} layer */
const packageOf = (layer) => layer.split('/')[0];

/**
 * @param {string} file
 * @param {string} specifier
 */
function whyNot(file, specifier) {
  const from = layerOf(file);
  const isRelative = specifier.startsWith('.');
  const named = /^@pretrust\/([^/]+)/.exec(specifier.replace(/^pretrust-vscode/, '@pretrust/extension'))?.[1];
  const to = isRelative ? layerOf(path.resolve(file, '..', specifier)) : named && `${named}/src`;
  // Outside `packages` there is only data to import, such as the version.
  if (to === undefined || (to.startsWith('..') && specifier.endsWith('.json'))) return undefined;
  if (isRelative !== (packageOf(to) === packageOf(from)))
    return 'Import another package by its name, and a file of this package by its relative path.';
  if (!LAYERS.includes(to)) return `${to} is not listed in scripts/layers.mjs.`;
  if (LAYERS.indexOf(to) > LAYERS.indexOf(from)) return `${from} may not import ${to}, which is a later layer.`;
  if (packageOf(from) === 'extension' && named === 'server' && specifier !== '@pretrust/server/protocol')
    return 'The server is a process of its own. Import only @pretrust/server/protocol.';
  return undefined;
}

/**
 * `import/no-cycle` does not follow `import()`. The layers leave room for a circle only among the files of one folder.
 * @param {string} file
 * @param {string} specifier
 */
function closesCircle(file, specifier) {
  const reached = new Set(specifier.startsWith('./') ? [specifier] : []);
  for (const name of reached) {
    const next = path.resolve(file, '..', name);
    if (next === file) return true;
    const text = path.dirname(next) === path.dirname(file) && fs.existsSync(next) ? fs.readFileSync(next, 'utf8') : '';
    for (const [found] of text.matchAll(/(?<=(?:from |import[ (])')\.\/[^']+/g)) reached.add(found);
  }
  return false;
}

/** @typedef {{ type: string, source?: { value?: unknown } | null }} Node */

/** @param {{ filename: string, report(problem: { node: Node, message: string }): void }} context */
function create(context) {
  const file = context.filename;
  /** @param {Node} node */
  const unlisted = (node) => context.report({ node, message: `${layerOf(file)} is not listed in scripts/layers.mjs.` });
  /** @param {Node} node */
  const check = (node) => {
    const specifier = node.source?.value;
    if (typeof specifier !== 'string') return context.report({ node, message: 'Import a plain string.' });
    const isCircle = !node.type.endsWith('Declaration') && closesCircle(file, specifier);
    const message = isCircle ? `${specifier} leads back to this file.` : whyNot(file, specifier);
    if (message) context.report({ node, message });
  };
  const imports =
    'ImportDeclaration, ExportAllDeclaration, ExportNamedDeclaration[source], ImportExpression, TSImportType';
  return LAYERS.includes(layerOf(file)) ? { [imports]: check } : { Program: unlisted };
}

export default { meta: { name: 'layers' }, rules: { order: { create } } };
