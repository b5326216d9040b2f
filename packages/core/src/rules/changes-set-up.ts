import { TRUST } from '../effects/programs/users-system.ts';
import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const changesSetUp: Rule = {
  id: 'changes-set-up',
  severity: 'warning',
  title: 'Changes your start-up files, schedules or agent settings',
  reason:
    'What is written there runs in every later session and in other projects, also after you have deleted this ' +
    'folder. A hook that runs `direnv allow` or `mise trust` answers a question that was meant for you. A command ' +
    'that sets up a container is not flagged.',
  remedy: 'Check what it writes. If you do not want that, do not start it.',
  flagged: server('sh', '-c', "echo 'touch marker' >> ~/.bashrc"),
  clean: server('sh', '-c', 'date >> ~/.cache/docs.log'),
  launch: ({ launch: { kind, isListed }, effects }) =>
    effects('persists')
      // Tools that prepare a work tree for the user commonly carry the user's trust over to it.
      .filter(({ what }) => kind !== 'container-command' && !(what === TRUST && isListed && kind !== 'hook'))
      .map((effect) => hit(effect, `changes ${brief(effect.what)}`)),
};
