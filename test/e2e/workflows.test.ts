import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { actionlint } from '../../scripts/tools/programs.mjs';

const REPOSITORY = path.join(import.meta.dirname, '..', '..');

test('the workflows pass actionlint', { timeout: 600_000 }, () => {
  const files = ['.github/workflows', 'docs/examples'].flatMap((folder) =>
    fs.readdirSync(path.join(REPOSITORY, folder)).map((name) => path.join(folder, name)),
  );
  expect(spawnSync(actionlint(), files, { cwd: REPOSITORY, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
});
