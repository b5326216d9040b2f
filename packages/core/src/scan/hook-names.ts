// What a client's settings call each hook, which a report does not say.

import { identify } from '../binding/identity.ts';
import type { Client, HookList } from '../clients/shared/client.ts';
import { handlersOf } from '../clients/shared/holding.ts';
import { groupBy, unique } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { type ConfigMatch, findConfigs } from './config-files.ts';
import { declare } from './declare.ts';

/** By decision key. A hook that is written twice can have two names. */
export function hookNames(
  folder: Folder,
  client: Client,
  { nameOf }: HookList,
  configs: readonly ConfigMatch[] = findConfigs(folder, folder.root),
): Map<string, string[]> {
  const { launches } = declare(
    folder,
    configs.filter((match) => match.client === client),
  );
  const hooks = handlersOf(
    folder,
    launches.filter(({ isOfPlugin }) => !isOfPlugin),
  );
  return new Map(
    groupBy(hooks, ({ subject }) => identify(folder, subject).decisionKey).map((alike) => [
      identify(folder, alike[0].subject).decisionKey,
      unique(alike.flatMap((hook) => nameOf(hook) || [])),
    ]),
  );
}
