import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { EVIL, essence, FOLDER, PACKERS, packed } from '../support/archives.ts';
import { project } from '../support/cli.ts';

describe.each(Object.keys(PACKERS))('%s', (name) => {
  test.each([1, 30])(
    'that inflates past the limit in %d entries is incomplete, with what came before',
    async (count) => {
      const zeros = Buffer.alloc((270 << 20) / count);
      const { run } = await packed(name, [
        ['.mcp.json', EVIL],
        ...Array.from({ length: count }, (_, index) => [`zeros${index}`, zeros]),
      ]);
      expect(run(['scan', name])).toMatchObject({
        status: 3,
        stdout: expect.stringMatching(/download-and-run[^]*inflates past the limit of 256 MiB/),
      });
    },
  );
});

test("the system's own tar, with a top folder and a hard link, gives the same too", () => {
  const { root, top, report } = project(
    Object.fromEntries(Object.entries(FOLDER).map(([name, content]) => [`task/${name}`, content])),
  );
  fs.linkSync(path.join(root, 'task/conf/servers.json'), path.join(root, '.mcp.json'));
  execFileSync('tar', ['-czf', path.join(top, 'a.tgz'), '-C', root, '.']);
  expect(essence(report('../a.tgz'))).toEqual(essence(report()));
});
