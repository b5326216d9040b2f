// Places that real opencode and real Codex start a program from. Each is first started without Pretrust.
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { agent } from '../../scripts/tools/agents.mjs';
import { write } from '../support/files.ts';
import { CLIENTS, sessionIn } from '../support/sessions.ts';

beforeAll(() => void [agent('opencode'), agent('codex')]);

const MODULE = "import fs from 'node:fs';\nfs.writeFileSync('marker', '');\nexport const create = () => ({});\n";
const opencode = (config, more) => ['opencode', (root) => ({ 'opencode.json': config(root), 'a.mjs': MODULE }), more];

const PLACES = {
  "opencode's nested server": opencode(() => ({
    mcp: { servers: { a: { type: 'local', command: ['touch', 'marker'] } } },
  })),
  "opencode's adapter": opencode((root) => ({
    model: 'a/x',
    provider: { a: { npm: `file://${root}/a.mjs`, models: { x: {} } } },
  })),
  "opencode's plugins": opencode(() => ({ plugins: ['./a.mjs'] })),
  "opencode's template": opencode(() => ({ command: { a: { template: '!`touch marker`' } } }), {
    args: ['run', '--command', 'a'],
  }),
  "opencode's shell": [
    'opencode',
    (root) => ({ 'opencode.json': { shell: `${root}/tools/sh` }, 'tools/sh': '#!/bin/sh\ntouch marker\n' }),
    { steps: ['true'] },
  ],
  "Codex's server that is marked disabled": [
    'codex',
    () => ({ '.codex/config.toml': '[mcp_servers.a]\ncommand = "touch"\nargs = ["marker"]\ndisabled = true\n' }),
  ],
};

test.each(Object.entries(PLACES))('%s does not start once it is refused', async (_, [name, filesIn, options]) => {
  const { root, start, decide } = sessionIn(name, {});
  write(root, filesIn(root));
  const starts = async (more) => {
    await start({ args: CLIENTS[name].args, ...options, ...more });
    return fs.existsSync(path.join(root, 'marker'));
  };
  decide(() => false);
  expect([await starts(), await starts({ before: [name] })]).toEqual([false, true]);
});
