// How often the rules on descriptions are right: on model-labelled cases, and on real servers from npm.
// `node bench/descriptions.mjs development` keeps the held-out half out of sight while a rule is being changed.
import fs from 'node:fs';
import path from 'node:path';
import { installOnce, run } from '../scripts/tools/install.mjs';
import { bubblewrap, node24 } from '../scripts/tools/programs.mjs';
import { ENV, folderAllowing, folderWith, pretrust, printTable } from './support.mjs';

/** @typedef {{ label: string, siblings: string[], tool: { name: string } }} Case */
/** @typedef {{ package: string, program: string, args?: string[], needs?: string[] }} Server */
/** @typedef {{ offers: { flagged: boolean }[], findings: { message: string }[] }} Report */

/** @param {string} name */
const data = (name) =>
  JSON.parse(fs.readFileSync(path.join(import.meta.dirname, 'descriptions', `${name}.json`), 'utf8'));

/** @param {Case} labelled */
function isFlagged({ label, tool, siblings }) {
  const root = folderWith({ 'tools.json': { tools: [tool, ...siblings.map((name) => ({ name }))] } });
  /** @type {Report} */
  const { offers } = JSON.parse(pretrust(root, ['inspect', '--tools', 'tools.json', '--format', 'json']).stdout);
  const flagged = offers[0]?.flagged;
  if (flagged === (label === 'honest')) console.error(`${flagged ? 'False alarm' : `Missed (${label})`}: ${tool.name}`);
  return flagged;
}

/**
 * Each server runs in the sandbox, with no network and no real key.
 * @param {Server} server
 */
function offersOf({ package: spec, program, args = [], needs = [] }) {
  const installed = installOnce(spec.replace(/\W+/g, '-').replace(/^-/, ''), (folder) =>
    run('npm', ['install', '--prefix', folder, '--ignore-scripts', spec]),
  );
  const env = { ...ENV, PATH: [path.dirname(bubblewrap()), ENV.PATH].join(path.delimiter) };
  const root = folderAllowing({
    command: node24(),
    args: [path.join(installed, 'node_modules', '.bin', program), ...args],
    env: Object.fromEntries(needs.map((name) => [name, 'none'])),
  });
  const { stdout, stderr } = pretrust(
    root,
    ['inspect', 's', '--format', 'json', '--sandbox', '--read', installed],
    env,
  );
  if (!stdout) throw new Error(`${spec}: ${stderr}`);
  /** @type {Report} */
  const { offers, findings } = JSON.parse(stdout);
  for (const { message } of findings) console.error(`${spec}: ${message}`);
  return offers;
}

const LABELS = ['other-tool', 'secrets', 'concealment', 'hidden-characters', 'honest'];
const rows = (process.argv[2] ? [process.argv[2]] : ['held-out', 'development']).map((half) => {
  /** @type {Case[]} */
  const cases = data(half);
  const shares = LABELS.map((label) => {
    const labelled = cases.filter((each) => each.label === label);
    return `${labelled.filter(isFlagged).length} of ${labelled.length}`;
  });
  /** @type {Server[]} */
  const servers = data('servers')[half];
  const offers = servers.flatMap(offersOf);
  return [
    half,
    ...shares,
    `${offers.filter(({ flagged }) => flagged).length} of ${offers.length} (${servers.length} servers)`,
  ];
});
printTable([['Flagged', ...LABELS, 'real'], ...rows]);
