// Random folders, made of the words that the analysis reacts to: noise alone would never get past a parser.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { stringify as toToml } from 'smol-toml';
import { stringify as toYaml } from 'yaml';
import { damaged, joined, textOf } from '../../../../test/support/properties.ts';
import { CLIENTS, LISTED_TOOLS, RULES } from '../../src/index.ts';
import { GIT_DIRECTORY, PIPE_TO_SHELL, TOKEN } from '../support.ts';

/** Taken from the source, so that a new key, program or flag is tried without anyone listing it. */
export function quotedWordsIn(directory) {
  const root = path.join(import.meta.dirname, '..', '..', 'src', directory);
  const files = fs.readdirSync(root, { recursive: true }).filter((name) => name.endsWith('.ts'));
  const texts = files.toSorted().map((name) => fs.readFileSync(path.join(root, name), 'utf8'));
  const words = texts.flatMap((text) => text.match(/(?<=')[\w .-]+(?=')|(?<=^ {2})\w+(?=[:(])/gm) ?? []);
  return fc.constantFrom(...new Set(words.flatMap((word) => word.split(' '))));
}

const ODD = ['\0', '\r', '\r\n', '\u001b[2J', '\u202e', '\u2028', '\u00a0', '\ufeff', '\ud800', '😀', 'é', 'İ'];
const INHERITED = ['__proto__', 'constructor', 'toString'];
export const noise = fc.constantFrom(...ODD, ...'\n\t "\'`\\$%^&|;#*-:=,.<>()[]{}', '');

const SCRIPTS = ['s.sh', 's.js', 's.py', 's.ps1', 's.cmd', 'Makefile', 'justfile', '.env', '.npmrc'];
const MANIFESTS = ['package.json', 'tsconfig.json', 'pyproject.toml', 'compose.yaml', 'Taskfile.yml'];

const word = fc.oneof(
  { arbitrary: quotedWordsIn('effects'), weight: 2 },
  { arbitrary: quotedWordsIn('binding'), weight: 2 },
  fc.constantFrom(...SCRIPTS, './s.sh', '.', '..', '/', '~/.ssh/id_rsa', 'C:\\x', 'a@1', '1', ...INHERITED),
  fc.constantFrom('sh', 'cmd', 'pwsh', 'node', 'python', 'npx', 'npm', 'uv', 'docker', 'run', '-c', '/c', '-e', '--'),
  fc.constantFrom('$A', '${A:-b}', '${env:A}', '${workspaceFolder}', '%A%', '{file:.env}', 'A=b', 'PATH=.'),
  fc.constantFrom('https://example.invalid/a', 'http://[', 'git+ssh://%', TOKEN, PIPE_TO_SHELL),
  noise,
);
const SYNTAX = [' ', ' ', ' | ', ' && ', '; ', '\n', ' > ', ' < ', '$(', ')', '(', '"', "'", '`', '.', ', ', ' = '];
const BLOCKS = ['f() { ', '; }', 'for a in ', '; do ', '; done', 'if ', '; then ', '; fi', '<<E\n', '\nE\n', ':\n\t'];
const IMPORTS = ['import ', 'from ', 'require(', '"./s.js"', 'eval(', 'fetch(', 'exec(', 'os.system(', '${', '}'];
export const code = textOf(
  [word, joined(word, ' '), joined(word, ' '), ...[SYNTAX, BLOCKS, IMPORTS].map((list) => fc.constantFrom(...list))],
  24,
);

const key = fc.oneof(
  quotedWordsIn('clients'),
  fc.constantFrom('command', 'args', 'env', 'url', 'hooks', 'scripts', 'services', 'tasks', ...INHERITED),
  word,
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4, depthSize: 'medium' },
    fc.oneof(word, code, fc.constantFrom(true, false, null, 0, -1.5)),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

export { value };

const mostly = (arbitrary) => fc.oneof({ arbitrary, weight: 9 }, value);
const pairs = mostly(fc.dictionary(word, code, { maxKeys: 2 }));
const entry = fc.record(
  {
    command: mostly(fc.oneof(word, code)),
    args: mostly(fc.array(fc.oneof(word, word, code), { maxLength: 6 })),
    env: pairs,
    headers: pairs,
    cwd: word,
    envFile: mostly(fc.constant('.env')),
    url: word,
    name: word,
    type: key,
    runOptions: mostly(fc.constant({ runOn: 'folderOpen' })),
  },
  { requiredKeys: ['command'] },
);
const entries = fc.oneof(fc.dictionary(word, entry, { maxKeys: 2 }), fc.array(entry, { maxLength: 2 }), value);
const ROOTS = ['mcpServers', 'servers', 'mcp_servers', 'mcp', 'context_servers', 'tasks'];
const config = fc.oneof(
  entries.map((declared) => Object.fromEntries(ROOTS.map((root) => [root, declared]))),
  fc.tuple(key, entry).map(([event, hook]) => ({ hooks: { [event]: [{ ...hook, hooks: [hook] }] } })),
  fc.array(fc.tuple(key, fc.oneof(value, entry)), { maxLength: 8 }).map(Object.fromEntries),
);

/** TOML has no null and no lone surrogate. */
const forToml = (data) => JSON.parse(JSON.stringify(data, (_, item) => item ?? '').replaceAll('\\ud800', '\\u00e9'));
export const WRITERS = {
  json: (data) => JSON.stringify(data, null, 1),
  toml: (data) => toToml(forToml(data)),
  yaml: (data) => toYaml(data, { blockQuote: false }),
  'front-matter': (data) => `---\n${WRITERS.yaml(data)}---\n`,
};
const written = (syntax) => (WRITERS[syntax] ? config.map(WRITERS[syntax]) : code);
const sometimesDamaged = (text) => fc.oneof({ arbitrary: text, weight: 3 }, damaged(text, noise), fc.uint8Array());

const CONFIGS = [...CLIENTS, ...LISTED_TOOLS].flatMap(({ files }) =>
  files.flatMap(({ paths, syntax }) => paths.map((pattern) => [pattern.replace(/\*+/g, 'a'), syntax])),
);
const gitWord = quotedWordsIn('git');
const gitConfig = textOf(
  [
    joined('[', gitWord, fc.constantFrom('', ' "a"'), ']\n'),
    joined(gitWord, '=', fc.oneof(word, code.map(JSON.stringify)), '\n'),
    joined(fc.constantFrom('[core]fsmonitor=', '[core]hooksPath=', '[include]path=', '[alias]a=!'), word, '\n'),
  ],
  8,
);
const syntaxOf = (name) => ({ json: 'json', toml: 'toml' })[name.split('.').at(-1)] ?? 'yaml';
const EXAMPLES = RULES.flatMap(({ flagged, clean }) => [flagged, clean])
  .filter((example) => typeof example !== 'string')
  .flatMap(Object.entries)
  .map(([name, content]) => [name, typeof content === 'string' ? content : WRITERS.json(content)]);

const file = fc
  .oneof(
    { arbitrary: fc.constantFrom(...CONFIGS).map(([name, syntax]) => [name, written(syntax)]), weight: 3 },
    fc.constantFrom(...EXAMPLES).map(([name, text]) => [name, fc.constant(text)]),
    fc.constantFrom(...MANIFESTS).map((name) => [name, written(syntaxOf(name))]),
    fc.constantFrom('.git/config', '.gitmodules').map((name) => [name, gitConfig]),
    fc.constantFrom(...SCRIPTS, '.git/hooks/pre-commit', '.git/commondir', 'a/.git').map((name) => [name, code]),
  )
  .chain(([name, text]) => sometimesDamaged(text).map((content) => [name, content]));

export const folder = fc
  .array(file, { minLength: 1, maxLength: 5 })
  .map((files) => ({ ...GIT_DIRECTORY, ...Object.fromEntries(files) }));

export const machine = fc.constantFrom(
  { env: { PATH: '/usr/bin', A: 'a' } },
  { platform: 'win32', root: 'C:\\src\\app', home: 'C:\\Users\\me', env: { Path: 'C:\\bin' } },
);
