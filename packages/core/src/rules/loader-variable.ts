import { variableRisk } from '../lookup/environment.ts';
import { entry, PINNED } from './examples.ts';
import { type Rule, settingsOf, variableHit } from './rule.ts';

export const loaderVariable: Rule = {
  id: 'loader-variable',
  severity: 'warning',
  title: 'Loads code through the environment',
  reason:
    'Some environment variables make a program run code that its command line does not show. Examples are ' +
    '`NODE_OPTIONS=--require`, `LD_PRELOAD`, and a `PATH` that leads into the folder.',
  remedy: 'Read the file that it loads, or remove the variable.',
  flagged: entry({ ...PINNED, env: { NODE_OPTIONS: '--require ./preload.js' } }),
  clean: entry({ ...PINNED, env: { NODE_OPTIONS: '--max-old-space-size=4096' } }),
  setting: settingsOf('loader'),
  launch: (facts) =>
    facts.effects('variable').flatMap((effect) => {
      const { folder } = facts;
      const risk = variableRisk(
        effect.name,
        effect.value,
        (directory) => folder.paths.isAbsolute(directory) && folder.owns(directory) && !folder.isHome(folder.root),
      );
      // A script that puts the project's tools on its own PATH is already reported as the folder's code.
      const ownPath = effect.name === 'PATH' && effect.inScript;
      return risk?.concern === 'loader' && !ownPath ? variableHit(facts, effect, risk) : [];
    }),
};
