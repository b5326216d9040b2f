// Reads config files into launches and settings: one for each declaration, however many clients read it.
import type { Client, Declaration, LooseSetting } from '../clients/shared/client.ts';
import { projectVariables } from '../clients/shared/hooks.ts';
import { AT_AGENT_START } from '../clients/shared/servers.ts';
import { dollarVariables } from '../clients/shared/variables.ts';
import type { Folder } from '../model/folder.ts';
import { groupBy, unique, uniqueBy } from '../model/helpers.ts';
import type { FileNote, Launch, Setting } from '../model/launch.ts';
import type { Json } from '../model/tree.ts';
import { parse } from '../syntax/parse.ts';
import { brief, listOf } from '../text/visible.ts';
import type { ConfigMatch } from './config-files.ts';
import { resolve } from './resolve.ts';

export interface Declared {
  readonly launches: readonly Launch[];
  readonly settings: readonly Setting[];
  readonly notes: readonly FileNote[];
}

interface Reading<T> {
  readonly item: T;
  readonly client: Client;
  readonly base: string;
}

export function declare(folder: Folder, matches: readonly ConfigMatch[]): Declared {
  const declarations: Reading<Declaration>[] = [];
  const looseSettings: Reading<LooseSetting>[] = [];
  const notes: FileNote[] = [];
  // A file can fit a client's paths from two directories. The outer one is where the client runs.
  const distinct = uniqueBy(matches, ({ file, client }) => `${client.id} ${file}`);
  for (const readers of groupBy(distinct, ({ file }) => file)) {
    const source = folder.read(readers[0].file);
    if (!source) continue;
    const rejections: { client: string; leniency: string }[] = [];
    for (const { base, client, config } of readers) {
      const { root, problems, leniencies } = parse(source, config.syntax);
      folder.problems.push(...problems);
      const leniency = leniencies.find((found) => config.rejects?.includes(found));
      if (leniency) rejections.push({ client: client.name, leniency });
      for (const item of config.read(root, { folder, base })) {
        if (item.kind === 'setting') looseSettings.push({ item, client, base });
        else declarations.push({ item, client, base });
      }
    }
    const span = source.span(0, 0);
    for (const group of groupBy(rejections, ({ leniency }) => leniency)) {
      const message = `${listOf(group.map(({ client }) => client))} would reject this file, because it uses ${group[0].leniency}.`;
      notes.push({ topic: 'rejected', span, message });
    }
    const real = folder.realPath(source.path) ?? source.path;
    if (real !== source.path) {
      const target = folder.isInside(folder.root, real) ? brief(folder.relative(real)) : 'a file outside the folder';
      notes.push({ topic: 'symlink', span, message: `This config is reached through a symlink to ${target}.` });
    }
  }
  return {
    launches: groupBy(declarations, identity).map((readings) => toLaunch(folder, readings)),
    settings: groupBy(looseSettings, identity).map((readings) => toSetting(folder, readings)),
    notes,
  };
}

const identity = ({ item }: Reading<Declaration | LooseSetting>): string =>
  JSON.stringify([item.node.source.path, item.kind, item.key]);

function toLaunch(folder: Folder, readings: [Reading<Declaration>, ...Reading<Declaration>[]]): Launch {
  const [first = readings[0], ...others] = readings.toSorted(
    (a, b) => Number(Boolean(a.item.ignored)) - Number(Boolean(b.item.ignored)),
  );
  const { item, base } = first;
  // Two hooks or tasks can share an id and still differ. An approval then binds both.
  const definitions = uniqueBy(
    readings.map((reading): Json => reading.item.definition ?? reading.item.node.toJson()),
    (definition) => JSON.stringify(definition),
  );
  const resolution = (reading: Reading<Declaration>) =>
    resolve(reading.item, reading.client, { folder, base: reading.base });
  return {
    kind: item.kind,
    file: item.node.source.path,
    key: item.key,
    base,
    name: item.name,
    span: item.node.key ?? item.invocation.command?.span ?? item.node,
    definition: definitions.length === 1 ? (definitions[0] ?? null) : definitions,
    node: item.node,
    declared: item.invocation,
    resolutions: [resolution(first), ...others.map(resolution)],
  };
}

/** A loader variable, as the launch of whichever program is first to load through it. */
function loadsOf(folder: Folder, { item, client, base }: Reading<LooseSetting>): Launch | undefined {
  const { key, node, loader } = item;
  if (!loader) return undefined;
  const declaration: Declaration = {
    kind: 'helper',
    key,
    name: loader.name,
    node,
    invocation: { env: [loader] },
    expansion: dollarVariables({ bare: true }),
    provided: { ...projectVariables({ folder, base }), PWD: base },
    ...AT_AGENT_START,
  };
  return toLaunch(folder, [{ item: declaration, client, base }]);
}

function toSetting(folder: Folder, readings: [Reading<LooseSetting>, ...Reading<LooseSetting>[]]): Setting {
  const [{ item, base }] = readings;
  const { key, node, concern, effect } = item;
  const clients = unique(readings.map(({ client }) => client));
  return {
    kind: 'setting',
    file: node.source.path,
    key,
    base,
    name: item.name ?? key.join('.'),
    span: node,
    definition: node.toJson(),
    concern,
    effect,
    clients,
    loads: loadsOf(folder, readings[0]),
  };
}
