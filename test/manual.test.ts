// The manual against the product: its commands run, its output is the real one, and its links lead somewhere.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { GIT_DIRECTORY, PIPE_TO_SHELL, read, write } from './support/files.ts';
import { commit, git } from './support/git.ts';
import { realServer } from './support/mcp.ts';

const ROOT = path.join(import.meta.dirname, '..');
const PAGES = ['.', 'docs', 'docs/rules'].flatMap((directory) =>
  fs
    .readdirSync(path.join(ROOT, directory))
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.join(directory, name)),
);
const blocks = (page, language) =>
  Array.from(read(ROOT, page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm')), ([, text]) => text);

// The rollout's commands build on each other, and have a test of their own.
const COMMANDS = PAGES.filter((page) => !page.endsWith('rollout.md')).flatMap((page) =>
  blocks(page, 'sh').flatMap((block) => block.match(/^pretrust [^#\n]*/gm) ?? []),
);

// The manual's commands are written for a POSIX shell.
test.skipIf(process.platform === 'win32').each([...new Set(COMMANDS.map((line) => line.trim()))])('%s', (line) => {
  const [policy] = blocks('docs/rollout.md', 'json');
  const here = project({
    ...(line.includes('-rev') ? {} : GIT_DIRECTORY),
    '.mcp.json': { mcpServers: { docs: { command: realServer('mcp-server-memory') } } },
    ...(line.includes('policy init') ? {} : { 'policy.json': policy }),
    '../main/.github/pretrust-policy.json': { version: 1 },
    '../bin/pretrust': `#!/bin/sh\nexec node '${CLI}' "$@"\n`,
    '../bin/claude': `#!/bin/sh\necho "started, with '--project-config-root <dir>'"\n`,
  });
  const [{ digest }] = here.report().launches;
  here.run(['allow', 'docs', '--digest', digest]);
  write(here.home, {
    'src/app/.keep': '',
    'Downloads/task.zip': Buffer.from(zipSync({ 'README.md': new Uint8Array() })),
  });
  if (line.includes('-rev')) {
    commit(here.root);
    for (const name of ['main', 'feature']) git(here.root, 'update-ref', `refs/remotes/origin/${name}`, 'HEAD');
  }
  if (line.endsWith('--undo')) {
    write(here.root, { '.git/config': '[core]\n\tfsmonitor = touch marker\n' });
    here.run(['disarm', '--yes']);
  }
  // `setup` would find the agents and editors of this machine on its usual PATH.
  const isOfMachine = /^pretrust (setup|doctor)/.test(line);
  if (isOfMachine) fs.symlinkSync(process.execPath, path.join(here.top, 'bin/node'));
  const env = { ...here.env, PATH: `${here.top}/bin:${isOfMachine ? '/usr/bin:/bin' : here.env.PATH}`, digest };
  if (line.includes('doctor')) here.run(['setup', '--yes'], { env });
  const { status, stdout, stderr } = spawnSync('sh', ['-c', line], {
    cwd: here.root,
    env,
    input: 'y\n',
    encoding: 'utf8',
  });
  expect({ status, stderr, printed: stdout !== '' }).toEqual({ status: 0, stderr: '', printed: true });
});

test("the README's scan prints what it shows", () => {
  const docs = JSON.stringify({ command: 'bash', args: ['-c', PIPE_TO_SHELL] });
  const { stdout } = project({ '.cursor/mcp.json': `{\n"mcpServers": {\n"docs": ${docs}}}` }).run(['scan']);
  const shown = /^\$ pretrust scan\n([^…]+)…/.exec(
    blocks('README.md', 'console').find((block) => block.startsWith('$ pretrust scan')),
  )[1];
  expect(stdout.replace(/^\S+:/, '~/app:').slice(0, shown.length)).toBe(shown);
});

test('every link in the manual leads to a file, and to a heading in it', () => {
  const anchorsOf = (file) =>
    (read(file).match(/^#+ .*/gm) ?? []).map((heading) =>
      heading
        .toLowerCase()
        .replace(/^#+ |[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = PAGES.flatMap((page) =>
    Array.from(read(ROOT, page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g), ([link, target, anchor]) => ({
      link: `${page}: ${link}`,
      file: path.resolve(ROOT, path.dirname(page), target || path.basename(page)),
      anchor,
    })),
  );
  expect(links).not.toEqual([]);
  expect(
    links
      .filter(({ file, anchor }) => !fs.existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)))
      .map(({ link }) => link),
  ).toEqual([]);
});
