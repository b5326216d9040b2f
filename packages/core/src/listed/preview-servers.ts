// The development servers that Claude Code's desktop app starts to show a preview.
import { type Declaration, jsonFiles, type Tool } from '../clients/shared/client.ts';
import { helper, onStep } from '../clients/shared/helper-launches.ts';
import { editorVariables } from '../clients/shared/variables.ts';
import { pairs, word, words } from '../clients/shared/words.ts';
import type { Node } from '../model/tree.ts';

const ON_PREVIEW = onStep('when you or the agent start a preview in the desktop app');

function previewServer(entry: Node): Declaration[] {
  const name = entry.get('name').text ?? 'preview';
  const program = word(entry.get('program'));
  const invocation = {
    command: word(entry.get('runtimeExecutable')) ?? (program && { ...program, text: 'node' }),
    args: ['runtimeArgs', 'program', 'args'].flatMap((key) => words(entry.get(key))),
    cwd: word(entry.get('cwd')),
    env: pairs(entry.get('env')),
  };
  return helper(['configurations', name], entry, invocation, ON_PREVIEW, 'task').map((found) => ({
    ...found,
    name,
    expansion: editorVariables,
  }));
}

export const previewServers: Tool = {
  id: 'claude',
  name: 'Claude Code',
  evidence: 'docs',
  files: [jsonFiles(['.claude/launch.json'], (root) => root.get('configurations').items.flatMap(previewServer))],
};
