// A commit read from git's objects, against a real checkout of it.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { scan } from '../../dist/library/index.cjs';
import { folder } from '../../packages/core/test/properties/inputs.ts';
import { SMALL } from '../../scripts/sample-repository.mjs';
import { Link, PIPE_TO_SHELL, scratch, write } from '../support/files.ts';
import { commit, git } from '../support/git.ts';

const node = (...args) => ({ command: 'node', args });
const EXTRAS = [
  SMALL,
  {
    '.cursor/mcp.json': new Link('../configs/a.json'),
    'configs/a.json': { mcpServers: { a: node('linked/a.js') } },
    linked: new Link('src'),
    'src/a.js': "require('./' + process.argv[2])",
    'src/dist/b.js': '',
    'dist/c.js': '',
  },
  {
    '.roo/mcp.json': {
      mcpServers: { a: node('sub/a.js'), b: node('node_modules/b/b.js'), c: node('-e', 'import(process.argv[1])') },
    },
    'node_modules/b/b.js': '1',
    'build/a.js': '',
    loop: new Link('loop'),
    up: new Link('..'),
  },
  {
    'é b/.vscode/mcp.json': { servers: { a: { command: './run' } } },
    'é b/run': `#!/bin/sh\n${PIPE_TO_SHELL}\n`,
    'é b/large': 'x'.repeat(300_000),
  },
];

test('--rev gives the launches, findings and digests of a checkout', { timeout: 600_000 }, async () => {
  vi.stubEnv('PRETRUST_HOME', scratch());
  let compared = 0;
  for (const [index, generated] of fc.sample(folder, { seed: 1, numRuns: 60 }).entries()) {
    const top = scratch();
    const root = path.join(top, 'app');
    const own = Object.entries(generated).filter(([name]) => !/(^|\/)\.git(\/|modules|$)/.test(name));
    write(root, {
      ...Object.fromEntries(own),
      ...EXTRAS[index % EXTRAS.length],
      '.gitattributes': '* export-ignore export-subst\n',
    });
    const first = commit(root);
    fs.mkdirSync(path.join(root, 'sub'));
    git(root, 'update-index', '--add', '--cacheinfo', `160000,${first},sub`);
    git(root, 'commit', '-m', 'a submodule');
    if (index % 3 === 0) git(root, 'gc', '--quiet');
    const checkout = await scan(root);

    git(root, 'checkout', '--quiet', '--orphan', 'other');
    git(root, 'rm', '-rf', '--quiet', '.');
    const { revision, ...fromObjects } = await scan(root, { rev: 'main' });
    expect({ index, ...fromObjects }).toEqual({ index, ...checkout });
    expect(revision.name).toBe('main');
    compared += checkout.launches.length;
  }
  expect(compared).toBeGreaterThan(300);
});
