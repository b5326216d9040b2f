import type { Node } from '../model/tree.ts';
import type { Client, Found, Project } from './shared/client.ts';
import { commandSetting, helper, onAction } from './shared/helper-launches.ts';
import { inlineCommands, keyOfText } from './shared/prompts.ts';
import { filesAt } from './shared/referrals.ts';
import { approvesAll, environment, modelEndpoint } from './shared/settings.ts';
import { variables } from './shared/words.ts';

const AFTER_EDITS = onAction('when the agent has edited a file');

function* config(root: Node, project: Project): Generator<Found> {
  for (const span of root.get('lint-cmd').items) {
    // A command may start with the language that it is for.
    const text = (span.text ?? '').replace(/^[a-z]+: /, '');
    yield* helper(['lint-cmd', keyOfText(text)], span, { command: { text, span }, shell: 'shell' }, AFTER_EDITS);
  }
  for (const key of ['test-cmd', 'notifications-command']) yield* commandSetting(root, [key], project, AFTER_EDITS);
  const read = ({ source }: Node) => inlineCommands(source, /^(?:\/run |\/test |!)(.+)/gm);
  yield* filesAt(project.folder, project.base, root.get('load').string, { syntax: 'text', read }, 'commands');
  yield* approvesAll(root, ['yes-always'], [true], 'answers yes to every question');
  yield* modelEndpoint(root, ['openai-api-base'], '');
  yield* environment(variables(root.get('set-env')), ['set-env']);
}

export const aider: Client = {
  id: 'aider',
  name: 'Aider',
  evidence: 'docs',
  programs: ['aider'],
  homes: ['.aider'],
  looksUpTo: 'the repository',
  files: [{ paths: ['.aider.conf.yml'], syntax: 'yaml', read: config }],
};
