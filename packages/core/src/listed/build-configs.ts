// Code that a build or a test run loads, and that a reviewer takes for settings.
import type { Tool } from '../clients/shared/client.ts';
import { codeFiles, helper, onStep } from '../clients/shared/helper-launches.ts';
import { lineOrArgv } from '../clients/shared/words.ts';
import type { Node } from '../model/tree.ts';

const STEMS = [
  ...'next nuxt vue webpack rollup babel metro craco hardhat'.split(' ').map((tool) => `${tool}.config`),
  'truffle-config',
  'karma.conf',
  'gulpfile',
  'Gruntfile',
];

const COMMANDS = ['test', 'start', 'dev', 'build', 'lint', 'serve'];
/** A command's own script usually runs the whole project, which is not followed unless its line does something odd. */
const ODD = /\b(curl|wget|iwr|irm|base64|eval|nc|crontab)\b|\b(node|python3?) -[ec]\b|~\/|\$HOME/;

/** With the scripts that it names, and those that they name. */
function doesSomethingOdd(scripts: Node, command: string): boolean {
  const reached = new Set([command]);
  for (const name of reached)
    for (const word of scripts.get(name).string?.match(/[\w:.-]+/g) ?? []) reached.add(word.replace(/^npm:/, ''));
  return [...reached].some((name) => ODD.test(scripts.get(name).string ?? ''));
}

export const buildConfigs: Tool = {
  id: 'builds',
  name: 'build and test tools',
  evidence: 'docs',
  files: [
    codeFiles(
      STEMS.flatMap((stem) => ['js', 'cjs', 'mjs', 'ts'].map((extension) => `${stem}.${extension}`)),
      'javascript',
      onStep('when you build, start or test the project'),
      'evaluated-config',
    ),
    {
      paths: ['package.json'],
      syntax: 'json',
      onlyWith: new RegExp(`"(pre|post)(${COMMANDS.join('|')})"|${ODD.source}|\\\\u`),
      read: (root) =>
        COMMANDS.flatMap((command) =>
          [`pre${command}`, command, `post${command}`].flatMap((name) => {
            const node = root.get('scripts', name);
            if (!node.string || (name === command && !doesSomethingOdd(root.get('scripts'), name))) return [];
            const found = helper(
              ['scripts', name],
              node,
              lineOrArgv(node),
              onStep(`when you run the script "${command}"`),
              'task',
            );
            return found.map((script) => ({ ...script, name }));
          }),
        ),
    },
  ],
};
