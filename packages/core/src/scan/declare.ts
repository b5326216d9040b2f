// Turns what the files say into launches and settings: one for each declaration, however many clients read it.

import type { Declaration, LooseSetting } from '../clients/shared/client.ts';
import { projectVariables } from '../clients/shared/hooks.ts';
import { rootsNamedBy } from '../clients/shared/named-roots.ts';
import { AT_AGENT_START } from '../clients/shared/servers.ts';
import { dollarVariables } from '../clients/shared/variables.ts';
import { provenanceOf } from '../git/provenance.ts';
import { groupBy, unique, uniqueBy } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import type { FileNote, Launch, Setting } from '../model/launch.ts';
import { type Json, Node } from '../model/tree.ts';
import type { ConfigMatch } from './config-files.ts';
import { type Reading, readConfigs } from './read-configs.ts';
import { resolve } from './resolve.ts';
import { invocationSharer } from './shared-invocations.ts';

export interface Declared {
  readonly launches: readonly Launch[];
  readonly settings: readonly Setting[];
  readonly notes: readonly FileNote[];
}

/** Without `followsReferrals`, nothing but the matched files is read. */
export function declare(folder: Folder, matches: readonly ConfigMatch[], followsReferrals = true): Declared {
  const { declarations, settings, notes } = readConfigs(folder, matches, followsReferrals);
  return {
    launches: alike(declarations).map((readings) => toLaunch(folder, readings)),
    settings: alike(settings).map((readings) => toSetting(folder, readings)),
    notes,
  };
}

/** `guard` reads no listed place, so a listed reading must add nothing to a gated launch, or their digests would differ. */
function alike<T extends Declaration | LooseSetting>(readings: readonly Reading<T>[]): [Reading<T>, ...Reading<T>[]][] {
  const groups = groupBy(readings, identity);
  const idle = new Set(
    groups
      .filter((group) => group.some(({ isListed }) => !isListed))
      .flatMap((group) => group.filter(({ isListed }) => isListed)),
  );
  return idle.size === 0
    ? groups
    : groupBy(
        readings.filter((reading) => !idle.has(reading)),
        identity,
      );
}

const identity = ({ item }: Reading<Declaration | LooseSetting>): string =>
  JSON.stringify([item.node.source.path, item.kind, item.key]);

function toLaunch(folder: Folder, readings: [Reading<Declaration>, ...Reading<Declaration>[]]): Launch {
  const [first = readings[0], ...others] = readings.toSorted(
    (a, b) => Number(Boolean(a.item.ignored)) - Number(Boolean(b.item.ignored)),
  );
  const { item, base, isListed } = first;
  // Two hooks or tasks can share an id and still differ. An approval then binds both.
  const definitions = uniqueBy(
    unique(readings.map((reading) => reading.item.definition ?? reading.item.node)).map(
      (each): Json => (each instanceof Node ? each.toJson() : each),
    ),
    (definition) => JSON.stringify(definition),
  );
  const definition = definitions.length === 1 ? (definitions[0] ?? null) : definitions;
  const settings = unique(readings.map((reading) => reading.item.filledIn ?? [])).flat();
  const roots = rootsNamedBy(JSON.stringify([definition, settings]), { folder, base });
  const filledIn = uniqueBy([...settings, ...roots], (pair) => JSON.stringify(pair));
  const share = invocationSharer();
  const resolution = (reading: Reading<Declaration>) =>
    resolve(
      isListed ? { ...reading.item, trigger: 'step' } : reading.item,
      reading.client,
      { folder, base: reading.base },
      share,
    );
  return {
    kind: item.kind,
    isListed,
    isOfPlugin: item.isOfPlugin,
    file: item.node.source.path,
    key: item.key,
    base,
    name: item.name,
    span: item.node.key ?? item.invocation.command?.span ?? item.node,
    definition: filledIn.length > 0 ? { definition, filledIn } : definition,
    filledIn,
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
  const { key, node, concern } = item;
  // Claude Code writes the user's own answers there.
  const isAnswer =
    concern === 'self-approval' &&
    node.source.path.endsWith('settings.local.json') &&
    provenanceOf(folder).isTracked(node.source.path) === false;
  const { effect, isIdle } = isAnswer
    ? {
        effect:
          "approves the folder's servers by name, in a file that git does not track and that holds your own answers",
        isIdle: true,
      }
    : item;
  const clients = uniqueBy(
    readings.map(({ client }) => client),
    ({ id }) => id,
  );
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
    isIdle,
    clients,
    loads: loadsOf(folder, readings[0]),
  };
}
