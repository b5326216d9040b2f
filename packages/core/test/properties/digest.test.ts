import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holds } from '../../../../test/support/properties.ts';
import { server as running, scanOf } from '../support.ts';
import { quotedWordsIn } from './inputs.ts';
import { gap, spelled } from './json-text.ts';

/** No credential can be made of these. Rotating one is meant to leave the digest alone. */
const text = fc.string({ unit: fc.constantFrom(...'ab1 ./"\\\né\u0301😀'), maxLength: 5 });
const name = fc.oneof(text, fc.constantFrom('__proto__', 'constructor', '0', '10', '9'));
const members = (value) => fc.array(fc.tuple(name, value), { maxLength: 3 }).map(Object.fromEntries);
const scalar = fc.oneof(text, fc.constantFrom(true, 'true', null, 'null', 1, '1', 1.5));
const server = fc.record(
  {
    command: text.map((word) => `a${word}`),
    args: fc.array(text, { maxLength: 3 }),
    env: members(text),
    cwd: text,
    other: fc.oneof(scalar, members(scalar), fc.array(scalar, { maxLength: 2 })),
  },
  { requiredKeys: ['command'], noNullPrototype: true },
);

const digestOf = (config, script = '') =>
  scanOf({ '.vscode/mcp.json': config, 's.sh': script }).launches.find((launch) => launch.name === 's').digest;

test('formatting never changes a digest', () => {
  const respelled = fc
    .tuple(server, server)
    .chain(([s, neighbour]) => fc.tuple(fc.constant(s), gap, spelled({ servers: { s, neighbour } })));
  holds(
    fc.property(respelled, fc.constantFrom('utf8', 'utf16le'), ([s, lead, config], encoding) => {
      expect(digestOf(Buffer.from(`\ufeff${lead}${config}`, encoding))).toBe(digestOf({ servers: { s } }));
    }),
    300,
  );
});

test('a change of meaning always does', () => {
  holds(
    fc.property(server, server, fc.constantFrom('command', 'args', 'env', 'cwd', 'other'), (s, donor, field) => {
      const edited = JSON.parse(JSON.stringify({ ...s, [field]: donor[field] ?? s[field] }));
      expect(digestOf({ servers: { s: edited } }) === digestOf({ servers: { s } })).toBe(isDeepStrictEqual(edited, s));
    }),
    500,
  );
});

test("so does a change of any byte of the server's script", () => {
  const config = { servers: { s: { command: 'sh', args: ['s.sh'] } } };
  holds(
    fc.property(fc.uint8Array({ minLength: 1 }), fc.nat(), fc.integer({ min: 1, max: 255 }), (bytes, at, bits) => {
      const edited = bytes.map((byte, index) => (index === at % bytes.length ? byte ^ bits : byte));
      expect(digestOf(config, edited)).not.toBe(digestOf(config, bytes));
    }),
    200,
  );
});

test("any program's name in front of `node server.js` still binds the script", () => {
  // The words that are left out are a shell's own, and no programs.
  const program = fc.oneof(
    fc.stringMatching(/^[a-z][\w.-]{0,11}$/),
    quotedWordsIn('binding'),
    quotedWordsIn('effects'),
  );
  holds(
    fc.property(
      program.filter((word) => /^(?!(alias|trap|cd|pushd|popd|source\w*)$)[a-z][\w.-]*$/.test(word)),
      (first) => {
        const launches = [running(first, 'node', 'server.js'), running('sh', '-c', `command ${first} node server.js`)];
        for (const files of launches)
          expect(scanOf({ ...files, 'server.js': '' }).launches[0].files).toHaveProperty(['server.js']);
      },
    ),
    400,
  );
});
