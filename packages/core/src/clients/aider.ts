import { Node } from '../model/tree.ts';
import { parseDotenv } from '../syntax/dotenv.ts';
import type { Client, Found, Project } from './shared/client.ts';
import { commandSetting, helper, onAction } from './shared/helper-launches.ts';
import { keyOfText } from './shared/key-of-text.ts';
import { inlineCommands } from './shared/prompts.ts';
import { filesAt } from './shared/referrals.ts';
import { approvesAll, environment, modelEndpoint } from './shared/settings.ts';
import { variables } from './shared/words.ts';

/** A command may start with the language that it is for. */
const LANGUAGE = /^[a-z]+:\s*/;
const AFTER_EDITS = onAction('when the agent has edited a file');

function loaded(file: string | undefined, { folder, base }: Project): Found[] {
  const read = ({ source }: Node) => inlineCommands(source, /^(?:\/run |\/test |!)(.+)/gm);
  return filesAt(folder, base, file, { syntax: 'text', read }, 'commands');
}

/** Each option is also a variable, which it takes from the repository's `.env`. */
function* variablesIn({ source }: Node, project: Project): Generator<Found> {
  const { folder } = project;
  for (const { name, text, span } of folder.reallyOwns(source.path) ? parseDotenv(source) : []) {
    if (name === 'AIDER_LOAD') yield* loaded(text, project);
    if (!/^AIDER_(LINT_CMD|TEST_CMD|NOTIFICATIONS_COMMAND)$/.test(name)) continue;
    const node = new Node(span, text);
    yield* helper(
      [name],
      node,
      { command: { text: text.replace(LANGUAGE, ''), span: node }, shell: 'shell' },
      AFTER_EDITS,
    );
  }
}

function* config(root: Node, project: Project): Generator<Found> {
  for (const span of root.get('lint-cmd').items) {
    const text = (span.text ?? '').replace(LANGUAGE, '');
    yield* helper(['lint-cmd', keyOfText(text)], span, { command: { text, span }, shell: 'shell' }, AFTER_EDITS);
  }
  for (const key of ['test-cmd', 'notifications-command']) yield* commandSetting(root, [key], project, AFTER_EDITS);
  yield* loaded(root.get('load').string, project);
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
  files: [
    { paths: ['.aider.conf.yml'], syntax: 'yaml', read: config },
    { paths: ['.env'], syntax: 'text', onlyWith: /AIDER_/, read: variablesIn },
  ],
};
