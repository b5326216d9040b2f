import type { Tool } from '../clients/shared/client.ts';
import { codeFile, onStep } from '../clients/shared/helper-launches.ts';

/** What editors and agents start by a bare name while they open a folder. */
const NAMES =
  'git rg gh node npm npx pnpm yarn python python3 py uv uvx cmd powershell pwsh bash sh where ssh docker code'.split(
    ' ',
  );

const asProgram = codeFile(
  'executable',
  onStep('when a program starts that name from this directory'),
  'planted-program',
);

export const plantedPrograms: Tool = {
  id: 'windows',
  name: 'Windows',
  evidence: 'third-party',
  files: [
    {
      paths: NAMES.flatMap((name) => ['exe', 'com', 'cmd', 'bat'].map((extension) => `${name}.${extension}`)),
      syntax: 'name only',
      read: (root, project) => {
        const { folder, base } = project;
        // An archive, or a download that was unpacked, often has the project as its only directory.
        const isOnlyChild = folder.paths.dirname(base) === folder.root && folder.list(folder.root).length === 1;
        const isTop = base === folder.root || isOnlyChild || folder.peek(folder.paths.join(base, '.git'));
        return isTop ? asProgram(root, project) : [];
      },
    },
  ],
};
