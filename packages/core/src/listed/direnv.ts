import type { Tool } from '../clients/shared/client.ts';
import { codeFiles, onStep } from '../clients/shared/helper-launches.ts';

export const direnv: Tool = {
  id: 'direnv',
  name: 'direnv',
  evidence: 'docs',
  files: [
    codeFiles(['.envrc'], 'shell', onStep('when you enter the directory, once you have allowed it'), 'shell-hook'),
  ],
};
