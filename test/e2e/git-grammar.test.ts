import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { textOf as decode, Source } from '../../packages/core/src/model/source.ts';
import { parseGitConfig } from '../../packages/core/src/syntax/git-config.ts';
import { recentGit } from '../../scripts/tools/programs.mjs';
import { scratch } from '../support/files.ts';
import { damaged, holds, joined, textOf } from '../support/properties.ts';

let git;
beforeAll(() => {
  git = recentGit();
});

const space = textOf([' ', '\t', '\r'], 2);
const word = textOf(
  ['a', 'B', 'é', ' ', '\t', '\r', '=', "'", '[', ']', '.', '\0', '\\n', '\\t', '\\b', '\\\\', '\\"', '\\\n', '\\\r\n'],
  5,
);
const value = fc
  .array(fc.oneof(word, joined('"', word, textOf(['#', ';'], 1), '"'), fc.constantFrom('""', ' # c\\', ';c')), {
    maxLength: 3,
  })
  .map((parts) => parts.join(''));
const subsection = textOf(['a', 'B', '.', ']', ' ', '\\"', '\\x', '\0', 'é'], 4);
const header = fc.oneof(
  joined('[', fc.constantFrom('core', 'A.b', 'x-1', '.'), ']'),
  joined('[', fc.constantFrom('f', 'F.a', ''), ' ', space, '"', subsection, '"]'),
);
const key = fc.constantFrom('k', 'Key', 'a-1');
const line = joined(
  space,
  fc.oneof(
    header,
    joined(header, key, '=', value),
    joined(key, textOf([' ', '\t'], 2), '=', value),
    key,
    joined('#', word),
  ),
  fc.constantFrom('\n', '\r\n', '\n\n'),
);
const noise = fc.constantFrom('"', '\\', '[', ']', '\n', '\r', '\f', '_', '1', '.', '#', ' ', '\0', '\ufeff', '');
const file = damaged(joined(fc.constantFrom('', '', '\ufeff'), textOf([line], 5)), noise, 1);

test('the parser agrees with git on the entries, and on which files are errors', () => {
  const config = path.join(scratch(), 'config');
  const seen = { valid: 0, invalid: 0 };
  holds(
    fc.property(file, (content) => {
      fs.writeFileSync(config, content);
      const { status, stdout } = spawnSync(git, ['config', '-f', config, '--list', '-z'], {
        encoding: 'utf8',
        env: {},
      });
      const { entries, problem } = parseGitConfig(new Source(config, decode(fs.readFileSync(config))));
      expect(problem !== undefined).toBe(status !== 0);
      seen[problem ? 'invalid' : 'valid']++;
      if (!problem)
        expect(
          entries
            .map((entry) => (entry.value === null ? `${entry.name}\0` : `${entry.name}\n${entry.value}\0`))
            .join(''),
        ).toBe(stdout);
    }),
    3000,
  );
  expect(Math.min(seen.valid, seen.invalid)).toBeGreaterThan(500);
});
