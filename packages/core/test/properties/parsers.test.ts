// The readers that are written here. Git config is also compared with real git, in test/e2e/git-grammar.test.ts.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { damaged, holds, joined, textOf } from '../../../../test/support/properties.ts';
import { gitlinks } from '../../src/git/index-file.ts';
import { Source } from '../../src/model/source.ts';
import { parseDotenv } from '../../src/syntax/dotenv.ts';
import { parse } from '../../src/syntax/parse.ts';
import { folderOf, scanOf, server } from '../support.ts';
import { code, noise, value, WRITERS } from './inputs.ts';
import { spelled } from './json-text.ts';

const textAt = ({ source, offset, length }) => source.text.slice(offset, offset + length);
const nodesOf = (node) => [node, ...node.entries.flatMap(([, member]) => nodesOf(member))];

test('what JSON.parse accepts is read as it reads it, and each node covers its own text', () => {
  holds(
    fc.property(
      damaged(
        value.chain((chosen) => spelled(chosen, true)),
        noise,
        1,
      ),
      (text) => {
        const { root, problems, leniencies } = parse(new Source('a.json', text), 'json');
        if (!isJson(text)) return;
        expect({ problems, leniencies }).toEqual({ problems: [], leniencies: [] });
        for (const node of nodesOf(root))
          expect(JSON.stringify(node.toJson())).toBe(JSON.stringify(JSON.parse(textAt(node))));
        expect(textAt(root)).toBe(text.trim());
      },
    ),
    500,
  );
});

function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

test.each(['toml', 'yaml', 'front-matter'])('%s gives back the value that was written', (syntax) => {
  const text = fc.string({ unit: fc.constantFrom(...'a1 -#:="\'\\\n[{*&é'), maxLength: 6 });
  const data = fc.dictionary(text, fc.oneof(text, fc.array(text), fc.dictionary(text, fc.boolean())));
  holds(
    fc.property(data, (inside) => {
      const { root, problems } = parse(new Source('a', WRITERS[syntax]({ inside })), syntax);
      expect({ value: root.toJson(), problems }).toEqual({ value: { inside }, problems: [] });
    }),
    300,
  );
});

test("an env file's variable is placed at its name", () => {
  const line = joined(
    textOf(['export ', ' ', '#'], 1),
    textOf(['A', 'b', '.'], 2),
    textOf(['=', ': ', ' = '], 1),
    code,
    '\n',
  );
  holds(
    fc.property(textOf([line], 4), (text) => {
      for (const { name, span } of parseDotenv(new Source('.env', text))) expect(textAt(span)).toBe(name);
    }),
    300,
  );
});

test.each(['node', 'python', 'pwsh', 'perl', 'sh'])(
  'any text that is given to %s is followed to its end',
  (program) => {
    holds(
      fc.property(damaged(code, noise), (text) => {
        expect(scanOf({ ...server(program, 's.ps1'), 's.ps1': text }).launches[0].cutShort).toBe(false);
      }),
      100,
    );
  },
);

test("a git index gives its submodule's path whatever follows it", () => {
  const index = (version, rest) => {
    const head = Buffer.alloc(12 + 62);
    head.write('DIRC');
    head.writeUInt32BE(version, 4);
    head.writeUInt32BE(2 ** 32 - 1, 8);
    head.writeUInt32BE(0o160000, 12 + 24);
    head.writeUInt16BE(3, 12 + 60);
    return Buffer.concat([head, Buffer.from(version === 4 ? '\0sub\0' : 'sub\0\0\0\0\0\0\0'), rest]);
  };
  holds(
    fc.property(fc.constantFrom(2, 3, 4), fc.uint8Array({ maxLength: 600, size: 'max' }), (version, rest) => {
      const folder = folderOf({ '.git/index': index(version, rest) });
      expect(gitlinks(folder, '/work/app/.git')).toContain('sub');
      expect(folder.problems).toEqual([]);
    }),
    300,
  );
});
