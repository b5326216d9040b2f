import { unique } from '../model/collections.ts';
import type { Client, ConfigFile } from './shared/client.ts';
import { inUserDirectory, opencodeFiles } from './shared/opencode-family.ts';
import { configHome } from './shared/user-folders.ts';
import { usualServers } from './shared/usual-servers.ts';
import { editorVariables } from './shared/variables.ts';

/** It still reads its directory and its config under their earlier names. */
const withOlderNames = (file: ConfigFile): ConfigFile => ({
  ...file,
  paths: unique(
    file.paths
      .flatMap((path) => [path, path.replace(/^\.kilo\//, '.kilocode/')])
      .flatMap((path) => [path, path.replace(/\/kilo\.(?=json)/, '/opencode.')]),
  ),
});

export const kilo: Client = {
  id: 'kilo',
  name: 'Kilo Code',
  evidence: 'docs',
  programs: ['kilo'],
  homes: ['.config/kilo', '.kilocode'],
  looksUpTo: 'the repository',
  user: (host) => ({
    directory: `${configHome(host)}/kilo`,
    otherBuilds: ['.kilo', '.kilocode'].map((name) => `${host.home}/${name}`),
    configs: { ...inUserDirectory('kilo'), 'mcp.json': '.kilo/mcp.json' },
  }),
  files: [
    ...opencodeFiles('kilo').map(withOlderNames),
    usualServers(['.kilo/mcp.json', '.kilocode/mcp.json'], editorVariables),
  ],
};
