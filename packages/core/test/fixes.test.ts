import { expect, test } from 'vitest';
import { alarmsOf, entry, PIPE_TO_SHELL, scanOf, shell, TOKEN } from './support.ts';

const fixesOf = (files) =>
  scanOf(files)
    .findings.filter(({ severity }) => severity !== 'note')
    .flatMap((finding) => finding.fixes());

test.each([
  ['.mcp.json', '${API_KEY}'],
  ['.cursor/mcp.json', '${env:API_KEY}'],
  ['.gemini/settings.json', '${API_KEY}'],
  ['.vscode/mcp.json', '${input:API_KEY}'],
])('a credential in %s becomes %s', (file, variable) => {
  const [{ text }] = fixesOf(entry({ command: 'docs', env: { API_KEY: TOKEN } }, file));
  expect(text).toContain(`"API_KEY": "${variable}"`);
  expect(alarmsOf({ [file]: text })).toEqual([]);
});

test('only the credential is replaced, and a client that would not expand the variable is named', () => {
  const [{ title, text }] = fixesOf(
    entry({ url: 'https://example.invalid', headers: { Authorization: `Bearer ${TOKEN}` } }),
  );
  expect(text).toContain('"Bearer ${S_TOKEN}"');
  expect(title).toContain('VS Code, Qwen Code and jcode will not expand it');
});

test('Codex expands nothing, so it gets no such fix', () => {
  expect(fixesOf({ '.codex/config.toml': `[mcp_servers.s]\ncommand = "a"\nenv = { A = "${TOKEN}" }` })).toEqual([]);
});

test.each([
  ['.claude/settings.json', '{"permissions": {"allow": ["Read", "Bash(*)"]}}', '{"permissions": {"allow": ["Read"]}}'],
  ['.vscode/settings.json', '{\n  // Kept.\n  "chat.mcp": null,\n  "a": 1\n}', '{\n  // Kept.\n  "a": 1\n}'],
  ['.codex/config.toml', 'a = 1\napproval_policy = "never" # Gone.\nb = 2', 'a = 1\nb = 2'],
  ['.gemini/.env', 'A=1\nexport NODE_OPTIONS="-r ./a.js"\n', 'A=1\n'],
])('a loosening setting is removed from %s', (file, before, after) => {
  expect(fixesOf({ [file]: before })).toEqual([{ title: 'Remove this setting', text: after }]);
});

test('muting never hides an error, and accepting one holds only for that content and folder', () => {
  const git = (key) => ({ '.git/config': `[core]\n${key} = touch marker` });
  const mutes = [{ rule: 'git-program' }];
  expect([alarmsOf(git('sshCommand'), { mutes }), alarmsOf(git('fsmonitor'), { mutes })]).toEqual([
    [],
    ['git-program'],
  ]);

  const error = (line, options) => scanOf(shell(line), options).findings.find(({ severity }) => severity === 'error');
  const accepted = [
    { rule: 'download-and-run', finding: { folder: '/work/app', fingerprint: error(PIPE_TO_SHELL).fingerprint } },
  ];
  expect(error(PIPE_TO_SHELL, { mutes: accepted }).accepted).toBe(true);
  expect(error(`${PIPE_TO_SHELL} -s x`, { mutes: accepted }).accepted).toBe(false);
  expect(error(PIPE_TO_SHELL, { mutes: accepted, root: '/work/other' }).accepted).toBe(false);
});

test.each([
  ['postgres://shop2024x_rw:shop2024x@db.example.invalid', 'postgres://shop2024x_rw:${S_TOKEN}@db.example.invalid'],
  [`\${GITHUB_TOKEN:-${TOKEN}}`, '${GITHUB_TOKEN}'],
])('the credential itself is what goes: %#', (before, after) => {
  expect(fixesOf(entry({ command: 'docs', args: [before] }))[0].text).toContain(`"${after}"`);
});

test('a variable in a YAML list gets quotes', () => {
  const agent = (token) => `---\nmcpServers:\n  - s:\n      command: docs\n      args: [--token, ${token}]\n---\n`;
  expect(fixesOf({ '.claude/agents/a.md': agent(TOKEN) })[0].text).toBe(agent('"${S_TOKEN}"'));
});

test('an entry that makes VS Code ask stays when the approvals beside it go', () => {
  const table = (rules) => ({ 'chat.tools.terminal.autoApprove': rules });
  const [{ text }] = fixesOf({ '.vscode/settings.json': table({ '/.*/': true, 'git push': false, ls: true }) });
  expect(JSON.parse(text)).toEqual(table({ 'git push': false }));
});
