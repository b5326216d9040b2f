// What earlier versions wrote still takes effect. Their own CLI and language server made the fixtures in `released`, in a
// home at /home/me. They are never regenerated, because users' machines keep what those versions wrote.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { packTar } from 'modern-tar';
import { describe, expect, test } from 'vitest';
import { Store } from '../packages/system/src/index.ts';
import { pretrust, project } from './support/cli.ts';
import { contents, Link, read, scratch, write } from './support/files.ts';
import { commit, git } from './support/git.ts';

const fixture = (name) => read(import.meta.dirname, 'released', name);
const pick = (files, keep) => Object.fromEntries(Object.entries(files).filter(([file]) => keep(file)));
const byName = (items, field) => Object.fromEntries(items.map((item) => [item.name, item[field]]));
const accepted = ({ findings }, wanted) => findings.filter(({ rule }) => rule === wanted).map((one) => one.accepted);

/**
 * `files` is the home as the release left it, and `before` is what the files that it edited held at first.
 * A record's file is named after its key, which holds the home's path.
 */
function released({ withRecords = true, from = 'home.json' } = {}) {
  const home = scratch();
  const { files, before, records, policy } = JSON.parse(fixture(from).replaceAll('/home/me', home));
  const state = path.join(home, 'state');
  write(home, { ...files, 'policy.json': policy });
  for (const [kind, byKey] of Object.entries(withRecords ? records : {}))
    for (const [key, record] of Object.entries(byKey))
      write(state, { [`${kind}/${createHash('sha256').update(key).digest('hex')}.json`]: record });

  const app = path.join(home, 'app');
  const env = { PATH: `${home}/bin:${process.env.PATH}`, HOME: home, PRETRUST_HOME: state };
  const run = (args, options) => pretrust(args, { cwd: app, env, ...options });
  const json = (...args) => JSON.parse(run([...args, '--format', 'json']).stdout);
  const allow = (name) => run(['allow', name, '--digest', byName(json('scan').launches, 'digest')[name]]);
  return { home, app, state, records, files, before, run, json, allow };
}

// The records hold POSIX paths.
describe.skipIf(process.platform === 'win32')('the records of version 0.1.0', () => {
  test('allow and refuse the same launches and settings', () => {
    const { launches, settings } = released().json('scan');
    expect(byName([...launches, ...settings], 'decision')).toEqual({
      docs: 'allowed',
      draft: 'allowed',
      enableAllProjectMcpServers: 'allowed',
      web: 'denied',
      mail: 'denied',
      search: 'denied',
      files: 'unreviewed',
      setup: 'unreviewed',
    });
  });

  test("bind a server's files, unless it was allowed while editing", () => {
    const { app, json } = released();
    write(app, { 'docs.cjs': '// Edited.\n', 'draft.cjs': '// Edited.\n' });
    expect(byName(json('scan').launches, 'decision')).toMatchObject({ docs: 'changed', draft: 'allowed' });
  });

  test('mute a rule and accept a finding', () => {
    const shown = (report) => [report.muted, accepted(report, 'plain-http'), accepted(report, 'broad-access')];
    expect(shown(released().json('scan'))).toEqual([1, [], [true]]);
    expect(shown(released({ withRecords: false }).json('scan'))).toEqual([0, [false], [false]]);
  });

  test('pin the same tools, also one that was accepted despite a finding', () => {
    const report = released().json('inspect', 'docs');
    expect(byName(report.offers, 'state')).toEqual({ add: 'pinned', save: 'pinned' });
    expect(accepted(report, 'hides-from-user')).toEqual([true]);
  });

  test('let a wrapped server start behind the relay, with its pinned tool', () => {
    const input = [
      { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25' } },
      { id: 2, method: 'tools/list' },
    ]
      .map((request) => `${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`)
      .join('');
    const relayed = ({ run, home }) => run(['run', '--', 'notes'], { cwd: path.join(home, 'other'), input });
    expect(relayed(released())).toMatchObject({ status: 0, stdout: expect.stringContaining('Takes a note.') });
    expect(relayed(released({ withRecords: false })).status).toBe(1);
  });

  test("let reset give the clients' files back, byte for byte", () => {
    const { home, files, before, run } = released();
    const edited = pick(before, (file) => !file.startsWith('app/'));
    expect(Object.keys(edited)).toHaveLength(6);
    expect(run(['reset']).status).toBe(0);
    expect(pick(contents(home), (file) => file in files)).toEqual({ ...files, ...edited });
  });

  test('let allow lift one block and leave the others', () => {
    const { home, files, before, allow } = released();
    const denied = () => parse(read(home, '.claude/settings.json')).deniedMcpServers;
    const others = denied().filter(({ serverUrl }) => !serverUrl);
    expect([denied().length, others.length]).toEqual([4, 3]);
    allow('web');
    expect(denied()).toEqual(others);
    for (const file of ['.gemini/settings.json', '.codex/config.toml']) expect(read(home, file)).toBe(files[file]);

    allow('mail');
    expect(read(home, '.gemini/settings.json')).toBe(before['.gemini/settings.json']);
    allow('search');
    // The trust that the user withdrew from another folder stays withdrawn.
    expect(read(home, '.codex/config.toml')).toBe(before['.codex/config.toml'].replace('"trusted"', '"untrusted"'));
  });

  test('let disarm --undo restore a git key and a hook', () => {
    const { home, app, before, run } = released();
    expect(run(['disarm', '--undo', '--yes']).status).toBe(0);
    for (const file of ['app/.git/config', 'app/.git/hooks/post-index-change'])
      expect(read(home, file)).toBe(before[file]);
    expect(fs.readdirSync(path.join(app, '.git/hooks'))).toEqual(['post-index-change']);
  });

  test('in a policy allow and deny by digest, and accept by fingerprint', () => {
    const { json } = released({ withRecords: false });
    const shown = (report) => {
      const { docs, draft } = byName(report.launches, 'decision');
      return [docs, draft, ...accepted(report, 'download-and-run'), ...accepted(report, 'self-approval')];
    };
    expect(shown(json('scan', '--policy', '../policy.json'))).toEqual(['allowed', 'denied', true, true]);
    expect(shown(json('scan'))).toEqual(['unreviewed', 'unreviewed', false, false]);
  });
});

describe.skipIf(process.platform === 'win32')('the records of version 0.2.0', () => {
  const from = 'home-0.2.0.json';
  const decisions = ({ json }, ...flags) => byName(json('scan', ...flags).launches, 'decision');
  const STORED = { docs: 'allowed', draft: 'allowed', tests: 'allowed', pinned: 'allowed', web: 'denied' };

  test('open whole, and allow and refuse the same launches', () => {
    const here = released({ from });
    const store = new Store(here.state);
    for (const kind of ['decisions', 'copies'])
      for (const [key, { bindsWidely: _unused, ...record }] of Object.entries(here.records[kind]))
        expect(store[kind].get(key)).toEqual(record);
    expect(decisions(here)).toEqual(STORED);
  });

  test('keep an earlier digest, and show a change against the copy', () => {
    const here = released({ from });
    write(here.app, { 'docs.cjs': '// First.\n' });
    expect(decisions(here).docs).toBe('allowed');
    write(here.app, { 'docs.cjs': '// Third.\n' });
    expect(here.run(['review'], { input: 'q\n' }).stdout).toContain('-// Second.\n+// Third.');
  });

  test('allow own edits while editing, and no longer a checkout of what another wrote', () => {
    const here = released({ from });
    const { home, app } = here;
    commit(app);
    write(app, { 'draft.cjs': '// Mine.\n' });
    expect(decisions(here).draft).toBe('allowed');
    git(app, 'restore', '.');
    git(home, 'clone', 'app', 'theirs');
    commit(write(path.join(home, 'theirs'), { 'draft.cjs': '// Theirs.\n' }));
    git(app, 'fetch', '../theirs', 'main:pr-7');
    git(app, 'switch', 'pr-7');
    expect(decisions(here).draft).toBe('changed');
  });

  test('in a policy allow by digest, definition and range, and refuse the rest', () => {
    const here = released({ from, withRecords: false });
    expect(decisions(here, '--policy', '../policy.json')).toEqual({ ...STORED, draft: 'denied' });
  });
});

// These need a disk or a policy file. All other findings are in packages/core/test/fingerprints.test.ts.
test.each(Object.entries(JSON.parse(fixture('fingerprints.json'))))(
  'the fingerprints of version 0.1.0 still match: %s',
  async (_, { files, links = {}, tar, cutAt, args = [], findings }) => {
    // Version 0.1.0 also noted a link to a config that runs nothing. The fingerprint does not depend on what it runs.
    const running =
      Object.keys(links).length > 0 &&
      Object.keys(files).map((name) => [name, { mcpServers: { a: { command: 'a' } } }]);
    const { root, run } = project(running ? Object.fromEntries(running) : files);
    for (const [name, target] of Object.entries(links)) write(root, { [name]: new Link(target) });
    if (tar) write(root, { 'a.tar': (await packTar(tar.map((header) => ({ header })))).subarray(0, cutAt) });
    const report = JSON.parse(run(['scan', ...args, '--format', 'json']).stdout);
    const found = report.findings.map(({ rule, fingerprint }) => `${rule} ${fingerprint}`);
    expect(findings).not.toEqual([]);
    expect(findings.filter((finding) => !found.includes(finding))).toEqual([]);
  },
);
