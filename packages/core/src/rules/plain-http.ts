import { treesAbove } from '../lookup/project.ts';
import type { Folder } from '../model/folder.ts';
import { hostOf, isLoopback } from '../text/hosts.ts';
import { brief } from '../text/visible.ts';
import { entry } from './examples.ts';
import { hit, type Rule } from './rule.ts';

const COMPOSE_FILES = ['compose', 'docker-compose']
  .flatMap((stem) => [
    ...['', '.devcontainer/', 'docker/', '.docker/', 'deploy/', 'infra/'].map((directory) => directory + stem),
    ...['dev', 'local', 'override'].map((variant) => `${stem}.${variant}`),
  ])
  .flatMap((stem) => [`${stem}.yaml`, `${stem}.yml`]);

/** A service can have any name, so one with a dot could stand for a public host. */
const isOwnService = (folder: Folder, base: string, host: string): boolean =>
  /^[a-z][\w-]*$/.test(host) &&
  COMPOSE_FILES.some((name) =>
    treesAbove(folder, name, base, 'yaml')
      .flatMap((root) => root.get('services').entries)
      .some(([key, service]) => [key, service.get('container_name').text, service.get('hostname').text].includes(host)),
  );

export const plainHttp: Rule = {
  id: 'plain-http',
  severity: 'warning',
  title: 'Connects over plain HTTP',
  reason:
    'Anyone on the network can read the headers and rewrite the tools that the model is offered. Addresses on ' +
    "this machine, and the services of the folder's own compose file, are not findings.",
  remedy: 'Use an `https` address.',
  flagged: entry({ type: 'http', url: 'http://docs.example.invalid/mcp' }),
  clean: entry({ type: 'http', url: 'http://127.0.0.1:3000/mcp' }),
  launch: ({ effects, folder, launch }) =>
    effects('connects').flatMap((effect) => {
      const host = effect.mcp && /^\s*(http|ws):/i.test(effect.url) ? hostOf(effect.url.trim()) : undefined;
      return host && !isLoopback(host) && !isOwnService(folder, launch.base, host)
        ? hit(effect, `connects to ${brief(host)} without encryption`)
        : [];
    }),
};
