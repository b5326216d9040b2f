import { jsonFiles, type Tool } from '../clients/shared/client.ts';
import { helper, onStep } from '../clients/shared/helper-launches.ts';

const KEY = ['shell', 'init_hook'];

export const devbox: Tool = {
  id: 'devbox',
  name: 'Devbox',
  evidence: 'third-party',
  files: [
    jsonFiles(['devbox.json'], (root) => {
      const span = root.get(...KEY);
      const command = { text: span.items.map(({ text }) => text).join('\n'), span };
      return helper(KEY, span, { command, shell: 'shell' }, onStep('when you start its shell'), 'shell-hook');
    }),
  ],
};
