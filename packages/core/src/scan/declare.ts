// Reads config files into launches and settings: one for each declaration, however many clients read it.
import type { Client, Declaration, Loosening } from '../clients/shared/client.ts';
import { projectVariables } from '../clients/shared/hooks.ts';
import { AT_AGENT_START } from '../clients/shared/servers.ts';
import { dollarVariables } from '../clients/shared/variables.ts';
import type { Folder } from '../folder.ts';
import type { Launch, Remark, Setting } from '../model.ts';
import { parse } from '../syntax/parse.ts';
import type { Json } from '../syntax/tree.ts';
import { brief, listOf } from '../text/visible.ts';
import { groupBy, unique, uniqueBy } from '../util.ts';
import type { Match } from './config-files.ts';
import { resolve } from './resolve.ts';

export interface Declared {
  readonly launches: readonly Launch[];
  readonly settings: readonly Setting[];
  readonly remarks: readonly Remark[];
}

interface Reading<T> {
  readonly item: T;
  readonly client: Client;
  readonly base: string;
}

export function declare(folder: Folder, matches: readonly Match[]): Declared {
  const declarations: Reading<Declaration>[] = [];
  const loosenings: Reading<Loosening>[] = [];
  const remarks: Remark[] = [];
  // A file can fit a client's paths from two directories. The outer one is where the client runs.
  for (const readers of groupBy(
    uniqueBy(matches, ({ file, client }) => `${client.id} ${file}`),
    ({ file }) => file,
  )) {
    const source = folder.read(readers[0].file);
    if (!source) continue;
    const rejections: { client: string; quirk: string }[] = [];
    for (const { base, client, config } of readers) {
      const { root, problems, quirks } = parse(source, config.syntax);
      folder.problems.push(...problems);
      const quirk = quirks.find((found) => config.rejects?.includes(found));
      if (quirk) rejections.push({ client: client.name, quirk });
      for (const item of config.read(root, { folder, base })) {
        if (item.kind === 'setting') loosenings.push({ item, client, base });
        else declarations.push({ item, client, base });
      }
    }
    const span = source.span(0, 0);
    for (const group of groupBy(rejections, ({ quirk }) => quirk)) {
      const message = `${listOf(group.map(({ client }) => client))} would reject this file, because it uses ${group[0].quirk}.`;
      remarks.push({ topic: 'rejected', span, message });
    }
    const real = folder.realPath(source.path) ?? source.path;
    if (real !== source.path) {
      const target = folder.isInside(folder.root, real) ? brief(folder.relative(real)) : 'a file outside the folder';
      remarks.push({ topic: 'symlink', span, message: `This config is reached through a symlink to ${target}.` });
    }
  }
  return {
    launches: groupBy(declarations, identity).map((readings) => toLaunch(folder, readings)),
    settings: groupBy(loosenings, identity).map((readings) => toSetting(folder, readings)),
    remarks,
  };
}

const identity = ({ item }: Reading<Declaration | Loosening>): string =>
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
function loadsOf(folder: Folder, { item, client, base }: Reading<Loosening>): Launch | undefined {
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

function toSetting(folder: Folder, readings: [Reading<Loosening>, ...Reading<Loosening>[]]): Setting {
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
