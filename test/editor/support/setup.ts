import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { backend } from './backends.ts';

/** Installs what the editor needs before any test's clock runs, and packages the probe. */
export default async function setup({ provide }) {
  await backend.prepare();
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), 'pretrust-probe-'));
  const packagePath = path.join(directory, 'probe.vsix');
  const lenient = { dependencies: false, allowStarActivation: true, allowMissingRepository: true, skipLicense: true };
  await createVSIX({ cwd: path.join(import.meta.dirname, 'probe'), packagePath, ...lenient });
  provide('probe', packagePath);
  return () => fs.rmSync(directory, { recursive: true });
}
