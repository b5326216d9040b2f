// Writes dist/pretrust.vsix from what the build laid out.
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';

const dist = path.join(import.meta.dirname, '..', 'dist');
await createVSIX({
  cwd: path.join(dist, 'extension'),
  packagePath: path.join(dist, 'pretrust.vsix'),
  dependencies: false,
  allowStarActivation: true,
  allowMissingRepository: true,
});
