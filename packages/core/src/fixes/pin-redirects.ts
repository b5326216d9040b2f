// A launch that takes its packages from elsewhere would get other code under the version that the user's registry gives.
import type { Effect } from '../effects/process/effects.ts';
import type { Folder } from '../model/folder.ts';
import type { Launch } from '../model/launch.ts';
import { hostOf } from '../text/hosts.ts';
import { brief } from '../text/visible.ts';

const DEFAULT_REGISTRY = /^(registry\.(npmjs\.(org|com)|yarnpkg\.com)|pypi\.org)$/;
const CHOOSES_REGISTRY =
  /^(npm_config|yarn|bun|corepack|pip|uv)_.*(registry(_server)?|index(_url)?|find_links|(user|global)config|config_file)$/i;

const isDefault = (addresses: string): boolean =>
  addresses.split(/\s+/).every((address) => address === '' || DEFAULT_REGISTRY.test(hostOf(address) ?? ''));

/** Completes "it ...". Only a host is quoted, since an address may hold a password. */
export function redirectOf(
  folder: Folder,
  launch: Launch,
  effects: readonly Effect[],
  spec: string,
): string | undefined {
  for (const effect of effects) {
    const file = (effect.via ?? effect.at).source.path;
    const place = brief(folder.relative(file));
    if (effect.type === 'variable' && CHOOSES_REGISTRY.test(effect.name) && !isDefault(effect.value))
      return `chooses its own registry with ${brief(effect.name)} (${place})`;
    const isUsersOwn = effect.via && folder.isHome(folder.paths.dirname(file));
    if (effect.type === 'registry' && !isUsersOwn && !isDefault(effect.url))
      return `takes packages from ${brief(hostOf(effect.url) ?? 'another registry')} (${place})`;
  }
  // After the package, options of these names are the program's own.
  const { command, args = [] } = launch.declared;
  const [before = ''] = [command, ...args]
    .map((word) => word?.text)
    .join(' ')
    .split(spec);
  const option = /--config-file|--pip-args/.exec(before)?.[0];
  return option && `may choose its own registry with ${option}`;
}
