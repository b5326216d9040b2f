import { credentialFile, isWholeDisk } from '../lookup/users-files.ts';
import { setOf } from '../model/collections.ts';
import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule, settingsOf } from './rule.ts';

/** A slash is a separator or a starting point for these, not a grant. */
const NOT_A_PATH = setOf('tr cut sed awk echo printf dirname df ls wsl docker podman');
const NOT_A_DIRECTORY = /^(-C|--(cwd|prefix|endpoint|base-?(path|url)|.*http-?path))$/i;

export const broadAccess: Rule = {
  id: 'broad-access',
  severity: 'warning',
  title: 'Is given the whole disk or home folder',
  reason:
    'A server that is given `/` or `~` can read every key and document that you can, whenever the model asks it to.',
  remedy: "Name the project's own directory instead.",
  flagged: server('npx', '@modelcontextprotocol/server-filesystem@2025.8.21', '/'),
  clean: server('npx', '@modelcontextprotocol/server-filesystem@2025.8.21', './docs'),
  setting: settingsOf('broad-access'),
  *launch({ launch, effects, folder: { host } }) {
    for (const effect of effects('mounts')) {
      const credentials = credentialFile(effect.path, host.home);
      if (isWholeDisk(effect.path, host.home)) yield hit(effect, `gives a container all of ${brief(effect.path)}`);
      else if (credentials && !credentials.startsWith('~/.ssh'))
        yield hit(effect, `gives a container your credentials in ${brief(credentials)}`);
    }
    if (launch.kind !== 'mcp-server') return;
    for (const effect of effects('program').filter(({ via, name }) => !via && !NOT_A_PATH.has(name))) {
      const path = effect.args.find(
        (arg, index) =>
          isWholeDisk(arg.replace(/^--[\w-]+=/, ''), host.home) && !NOT_A_DIRECTORY.test(effect.args[index - 1] ?? ''),
      );
      const word = launch.resolutions
        .flatMap(({ invocation }) => invocation.args ?? [])
        .find(({ text }) => text === path);
      if (path) yield { key: `is given all of ${brief(path)}`, at: word?.span ?? effect.at };
    }
    for (const effect of effects('variable')) {
      const grants =
        /ALLOWED|ROOTS?$|DIRECTORIES/i.test(effect.name) &&
        effect.value.split(',').some((path) => isWholeDisk(path, host.home));
      if (grants) yield hit(effect, `is given all of ${brief(effect.value)}`);
    }
  },
};
