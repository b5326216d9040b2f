import { ENGINE_SOCKET, PRIVILEGES } from '../lookup/privileges.ts';
import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule, settingsOf } from './rule.ts';

export const privilegedContainer: Rule = {
  id: 'privileged-container',
  severity: 'warning',
  title: 'Starts a container that can control the host',
  reason:
    'A container no longer protects your machine if it is privileged, or if it can reach the Docker socket or the ' +
    "host's processes.",
  remedy: 'Remove the option, or allow the launch if it has to manage containers.',
  flagged: server('docker', 'run', '-i', '--privileged', 'docs-mcp:1.2.3'),
  clean: server('docker', 'run', '-i', '--rm', 'docs-mcp:1.2.3'),
  setting: settingsOf('privileged-container'),
  *launch({ effects }) {
    for (const effect of effects('container-option')) {
      const option = effect.value === '' ? effect.option : `${effect.option}=${effect.value}`;
      if (PRIVILEGES.test(option))
        yield hit(effect, `starts a container with ${brief(option)}, which lets it control your machine`);
    }
    for (const effect of effects('mounts')) {
      if (ENGINE_SOCKET.test(effect.path))
        yield hit(effect, 'gives a container the Docker socket, which lets it control your machine');
    }
  },
};
