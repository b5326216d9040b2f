// What prepares the machine of an agent that works in a sandbox or in the cloud.
import { jsonFiles, type Tool } from '../clients/shared/client.ts';
import { codeFiles, helper, onStep } from '../clients/shared/helper-launches.ts';
import { hooksAtAnyLevel } from '../clients/shared/hooks.ts';
import { lineOrArgv } from '../clients/shared/words.ts';

const ON_ITS_MACHINE = onStep("on the agent's own machine when you start it there");
const scripts = (...paths: string[]) => codeFiles(paths, 'executable', ON_ITS_MACHINE, 'container-command');

const cursorEnvironment = jsonFiles(['.cursor/environment.json'], (root) =>
  [['install'], ['start'], ...root.get('terminals').entries.map(([index]) => ['terminals', index, 'command'])].flatMap(
    (key) => helper(key, root.get(...key), lineOrArgv(root.get(...key)), ON_ITS_MACHINE, 'container-command'),
  ),
);

export const agentMachines: readonly Tool[] = [
  { id: 'cursor', name: 'Cursor', evidence: 'third-party', files: [cursorEnvironment] },
  { id: 'amp', name: 'Amp', evidence: 'third-party', files: [scripts('.agents/setup', '.agents/resume')] },
  {
    id: 'openhands',
    name: 'OpenHands',
    evidence: 'docs',
    files: [
      scripts('.openhands/setup.sh', '.openhands/pre-commit.sh'),
      jsonFiles(['.openhands/hooks.json'], hooksAtAnyLevel),
    ],
  },
];
