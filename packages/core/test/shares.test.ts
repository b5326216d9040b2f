import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readEditorConfigs } from '../../enforcement/src/index.ts';
import { scan } from '../src/index.ts';
import { Folder } from '../src/model/index.ts';
import { alarmsOf, entry, GIT_DIRECTORY, hostOf, PIPE_TO_SHELL, server } from './support.ts';

const WINDOWS = { platform: 'win32', root: 'C:\\app', home: 'C:\\Users\\me', env: { Path: 'C:\\bin' } };
const SHARE = '\\\\example.invalid\\share';
const SPELLINGS = [
  SHARE,
  '//example.invalid/share',
  '\\/example.invalid/share',
  '\\\\?\\UNC\\example.invalid\\share',
  '//./unc/example.invalid/share',
  '\\\\example.invalid@SSL\\share',
  '\\\\?\\GLOBALROOT\\Device\\Mup\\example.invalid\\share',
  '\\??\\UNC\\example.invalid\\share',
];

/** A Windows host in memory that follows links as the system does, and lists every place that a call reached. */
function recording(files, links = {}, machine = WINDOWS) {
  const host = hostOf({ ...files, ...Object.fromEntries(Object.keys(links).map((name) => [name, ''])) }, machine);
  const targets = new Map(Object.entries(links).map(([name, to]) => [path.win32.resolve(machine.root, name), to]));
  const reached = [];
  const follow = (file) => {
    const link = [...targets.keys()].find((name) => `${file}\\`.startsWith(`${name}\\`));
    return link ? follow(path.win32.resolve(link, '..', targets.get(link), `.${file.slice(link.length)}`)) : file;
  };
  const reach = (file) => reached[reached.push(follow(path.win32.resolve(machine.root, file))) - 1];
  const recorded = {
    ...host,
    stat: (file) => host.stat(reach(file)),
    realPath: (file) => host.realPath(reach(file)),
    list: (file) => host.list(reach(file)),
    read: (file, ...range) => host.read(reach(file), ...range),
    readLink: (file) => targets.get(path.win32.join(reach(path.win32.dirname(file)), path.win32.basename(file))),
  };
  const folder = new Folder(recorded, machine.root);
  const report = scan(folder);
  // The watcher follows links too.
  for (const file of folder.touched) reach(file);
  const rules = report.findings.filter(({ severity }) => severity !== 'note').map(({ rule }) => rule);
  return { folder, report, rules, reached: (text) => reached.filter((file) => file.includes(text)) };
}

const git = (config) => ({ ...GIT_DIRECTORY, '.git/config': config });
const quote = JSON.stringify;

const LAUNCHES = Object.entries({
  'a command': (at) => server(`${at}\\docs.exe`),
  'an interpreter': (at) => server(`${at}\\node.exe`, '--version'),
  'a script': (at) => server('node', `${at}\\docs.js`),
  'a working directory': (at) => entry({ command: 'docs', cwd: `${at}\\work` }, '.vscode/mcp.json'),
  'an env file': (at) => entry({ command: 'docs', envFile: `${at}\\a.env` }, '.vscode/mcp.json'),
  'a PATH entry': (at) => entry({ command: 'docs', env: { PATH: `C:\\bin;${at}\\bin` } }),
  'a preloaded file': (at) => entry({ command: 'docs', env: { NODE_OPTIONS: `--require ${at}\\a.js` } }),
  'an import': (at) => ({ ...server('node', 'a.js'), 'a.js': `require(${quote(`${at}\\b.js`)})` }),
  'a line in a batch file': (at) => ({ ...server('.\\a.cmd'), 'a.cmd': `call ${at}\\b.cmd` }),
});

const GIT_FILES = Object.entries({
  'an include': (at) => git(`[include]\n\tpath = ${quote(`${at}\\config`)}\n`),
  'the hooks': (at) => git(`[core]\n\thooksPath = ${quote(`${at}\\hooks`)}\n`),
  'the work tree': (at) => git(`[core]\n\tfsmonitor = touch marker\n\tworktree = ${quote(`${at}\\a\\tree`)}\n`),
  'the git directory': (at) => ({ '.git': `gitdir: ${at}\\repo.git\n` }),
  'the common directory': (at) => ({ ...GIT_DIRECTORY, '.git/commondir': `${at}\\repo.git\n` }),
});

const LINKS = Object.entries({
  'a config': (at) => [{}, { '.mcp.json': `${at}\\mcp.json` }],
  "a config's directory": (at) => [{}, { '.vscode': `${at}\\settings` }],
  'a script': (at) => [server('node', 'a.js'), { 'a.js': `${at}\\a.js` }],
  "a script's directory, by way of another link": (at) => [server('node', 'a/b/c.js'), { a: 'next', next: `${at}\\x` }],
  'an env file': (at) => [entry({ command: 'docs', envFile: 'a.env' }, '.vscode/mcp.json'), { 'a.env': `${at}\\e` }],
  '.git': (at) => [{}, { '.git': `${at}\\repo.git` }],
  'a hook': (at) => [GIT_DIRECTORY, { '.git/hooks/post-checkout': `${at}\\hook` }],
});

describe.each(SPELLINGS)('invariant 1: %s is never touched', (share) => {
  test.each(LAUNCHES)('as %s', (_, filesWith) => {
    const { rules, reached, report } = recording(filesWith(share));
    expect(reached('example.invalid')).toEqual([]);
    expect(rules.filter((rule) => rule !== 'loader-variable')).toEqual(['network-share']);
    expect(report.complete).toBe(true);
  });

  test.each(GIT_FILES)('as %s of a repository', (_, filesWith) => {
    const { reached, report } = recording(filesWith(share));
    expect(reached('example.invalid')).toEqual([]);
    expect(report.complete).toBe(false);
    expect(report.findings.filter(({ rule }) => rule === 'unreadable')).toMatchObject([
      { file: expect.stringMatching(/^\.git/), message: expect.stringContaining('network share') },
    ]);
  });

  test.each(LINKS)('through a link for %s', (_, filesWith) => {
    const { reached, report, rules } = recording(...filesWith(share));
    expect(reached('example.invalid')).toEqual([]);
    expect([report.complete, rules.includes('unreadable')]).toEqual([false, true]);
    expect(report.findings.filter(({ file }) => file.includes('example.invalid'))).toEqual([]);
  });
});

describe('the control: the same place on a local drive', () => {
  const LOCAL = 'D:\\local';

  test.each(LAUNCHES)('is no finding as %s', (_, filesWith) =>
    expect(recording(filesWith(LOCAL)).rules).not.toContain('network-share'),
  );

  const looked = LAUNCHES.filter(([name]) => /command|interpreter|working|env file|PATH/.test(name));
  test.each([...looked, ...GIT_FILES])('is looked at as %s', (_, filesWith) =>
    expect(recording(filesWith(LOCAL)).reached(LOCAL)).not.toEqual([]),
  );

  test.each(LINKS)('is looked at through a link for %s', (_, filesWith) =>
    expect(recording(...filesWith(LOCAL)).reached(LOCAL)).not.toEqual([]),
  );
});

test('the gate knows that it cannot read a config behind a link to a share', () => {
  const { folder } = recording({}, { '.vscode': `${SHARE}\\settings` });
  const { unreadable } = readEditorConfigs(new Folder(folder.host, folder.root));
  expect(unreadable.map(({ span }) => span.source.path)).toContain('C:\\app\\.vscode\\mcp.json');
});

test('an approval ends when a link is pointed at another share', () => {
  const digestWith = (target) => recording(server('node', 'a.js'), { 'a.js': target }).report.launches[0].digest;
  expect(digestWith(`${SHARE}\\a.js`)).not.toBe(digestWith(`${SHARE}2\\a.js`));
});

describe("the user's own shares", () => {
  const files = { ...server('sh', `${SHARE.toUpperCase()}\\app\\run.sh`), 'run.sh': PIPE_TO_SHELL };

  test('a folder on a share is read, and the next share on that host is not', () => {
    const machine = { ...WINDOWS, root: `${SHARE}\\app` };
    expect(recording(files, {}, machine).rules).toEqual(['download-and-run']);
    const { rules, reached } = recording(server(`${SHARE}2\\docs.exe`), {}, machine);
    expect([rules, reached('share2')]).toEqual([['network-share'], []]);
  });

  test('a folder that is opened through a link to a share is read', () => {
    const onShare = { [`${SHARE}\\app\\.mcp.json`]: server('docs')['.mcp.json'] };
    const { report } = recording(onShare, { 'C:\\app': `${SHARE}\\app` });
    expect(report).toMatchObject({ complete: true, launches: [{ name: 's' }] });
  });

  test("a program on the user's own PATH is found there", () => {
    const machine = { ...WINDOWS, env: { Path: `${SHARE}\\bin` } };
    const { report, rules } = recording({ ...server('docs'), [`${SHARE}\\bin\\docs.exe`]: '' }, {}, machine);
    expect([report.launches[0].resolved.executable, rules]).toEqual([`${SHARE}\\bin\\docs.exe`, []]);
  });
});

describe.each([WINDOWS, { platform: 'linux' }])('on $platform', (machine) => {
  test.each([
    server('docs', `--data=${SHARE}\\data`),
    server('cmd', '/c', `type ${SHARE}\\a.txt`),
    entry({ command: 'docs', env: { DATA: SHARE } }),
    { ...server('node', 'a.js'), 'a.js': `require(${quote(`${SHARE}\\b.js`)})` },
  ])('a share is a finding in %j', (files) => expect(alarmsOf(files, machine)).toEqual(['network-share']));

  test.each([
    server('bazel', 'run', '//tools/docs:server'),
    server('docs', '--match', '\\\\bword\\\\b'),
    server('docs', '--socket', '\\\\.\\pipe\\docker_engine'),
    server('node', '\\\\?\\C:\\tools\\docs.js'),
  ])('%j names no share', (files) => expect(alarmsOf(files, machine)).toEqual([]));
});

test('a host after two slashes is a share only on Windows', () => {
  const files = server('docs', '--data=//example.invalid/share');
  expect([alarmsOf(files, WINDOWS), alarmsOf(files)]).toEqual([['network-share'], []]);
});

test('on Windows a file address with a host is a share, and one without is not', () => {
  const importing = (url) => alarmsOf({ ...server('node', 'a.mjs'), 'a.mjs': `import '${url}'` }, WINDOWS);
  expect([importing('file://example.invalid/share/b.js'), importing('file:///C:/b.js')]).toEqual([
    ['network-share'],
    [],
  ]);
});
