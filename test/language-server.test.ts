import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { project } from './support/cli.ts';
import { GIT_DIRECTORY, PIPE_TO_SHELL, read, write } from './support/files.ts';
import { connect } from './support/language-server.ts';
import { declaring, npmRegistry } from './support/registries.ts';

test('files that nobody has opened get diagnostics, which follow the disk and the decisions', async () => {
  const made = project({ ...GIT_DIRECTORY, '.git/config': '[core]\n\tfsmonitor = touch marker\n' });
  const config = (await connect(made)).diagnostics('.git/config');
  const range = { start: { line: 1, character: 13 }, end: { line: 1, character: 25 } };
  await expect.poll(config).toMatchObject([{ code: 'git-program', severity: 1, range }]);
  expect(fs.existsSync(fileURLToPath(config()[0].codeDescription.href))).toBe(true);
  made.allow('core.fsmonitor');
  await expect.poll(config).toMatchObject([{ severity: 4 }]);
  write(made.root, { '.git/config': '' });
  await expect.poll(config).toEqual([]);
});

test('a buffer counts while it is open, and a broken one keeps what can be recovered', async () => {
  const { connection, diagnostics, uri } = await connect(project({ 'api/.mcp.json': '{}' }));
  const textDocument = {
    uri: uri('api/.mcp.json'),
    languageId: 'plaintext',
    version: 1,
    text: `{"s": {"command": "${PIPE_TO_SHELL}"`,
  };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  await expect.poll(diagnostics('api/.mcp.json')).toMatchObject([{ code: 'download-and-run' }, { code: 'unreadable' }]);
  await connection.sendNotification('textDocument/didClose', { textDocument });
  await expect.poll(diagnostics('api/.mcp.json')).toEqual([]);
});

test('a config that appears in a subfolder is found with no event from the editor', async () => {
  const made = project({ '.mcp.json': '{' });
  const { diagnostics } = await connect(made);
  await expect.poll(diagnostics('.mcp.json')).toHaveLength(1);
  write(made.root, { 'a/b/.mcp.json': { s: { command: PIPE_TO_SHELL } } });
  await expect.poll(diagnostics('a/b/.mcp.json'), { timeout: 60_000 }).toMatchObject([{ code: 'download-and-run' }]);
});

test('an edit that is asked for right after typing fits the new text', async () => {
  const { connection, uri } = await connect(project({ '.claude/settings.json': '{}' }));
  const text = '{\r\n  "model": "x",\r\n  "enableAllProjectMcpServers": true\r\n}';
  const textDocument = { uri: uri('.claude/settings.json'), languageId: 'json', version: 1, text };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  const range = { start: { line: 2, character: 34 }, end: { line: 2, character: 34 } };
  const actions = () =>
    connection.sendRequest('textDocument/codeAction', { textDocument, range, context: { diagnostics: [] } });
  await expect.poll(actions).toHaveLength(3);
  await connection.sendNotification('textDocument/didChange', {
    textDocument: { ...textDocument, version: 2 },
    contentChanges: [{ text: text.replace('"x"', '"xyz"') }],
  });
  const [{ edit }] = await actions();
  expect(edit.changes[textDocument.uri]).toEqual([
    { range: { start: { line: 1, character: 16 }, end: { line: 2, character: 36 } }, newText: '' },
  ]);
});

test('the extension gets the top of the folder before the walk, and never a report on unsaved text', async () => {
  const made = project({ '.mcp.json': { top: { command: 'a' } }, 'api/.mcp.json': { deep: { command: 'b' } } });
  const { connection, reports, diagnostics, uri } = await connect(made, { reportOn: [] });
  const names = ({ launches }) => launches.map(({ name }) => name);
  await expect
    .poll(() => reports.map((report) => [report.walked, ...names(report)]))
    .toEqual([
      [false, 'top'],
      [true, 'top', 'deep'],
    ]);
  const text = JSON.stringify({ unsaved: { command: PIPE_TO_SHELL } });
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri: uri('.mcp.json'), languageId: 'json', version: 1, text },
  });
  await expect.poll(diagnostics('.mcp.json')).toMatchObject([{ code: 'download-and-run' }]);
  expect(await connection.sendRequest('pretrust/catchUp', { rescan: true })).toEqual([reports[1].key]);
  expect(reports).toHaveLength(2);
});

test('an editor without the extension can allow, after seeing the command, and refuse and revoke', async () => {
  const text = '{"s": {"command": "docs"}}';
  const made = project({ '.mcp.json': text });
  const { connection, uri } = await connect(made);
  const textDocument = { uri: uri('.mcp.json'), languageId: 'json', version: 1, text };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  const answers = ['Not Now', 'Allow'];
  connection.onRequest('window/showMessageRequest', ({ message }) => ({
    title: /Runs +docs/.test(message) && answers.shift(),
  }));
  const range = { start: { line: 0, character: 2 }, end: { line: 0, character: 2 } };
  const decisionAfter = async (verb) => {
    const offered = async () =>
      (
        await connection.sendRequest('textDocument/codeAction', { textDocument, range, context: { diagnostics: [] } })
      ).find(({ title }) => title.startsWith(verb));
    await expect.poll(offered).toBeDefined();
    await connection.sendRequest('workspace/executeCommand', (await offered()).command);
    return made.launch('s').decision;
  };
  const decisions = [];
  for (const verb of ['Allow', 'Allow', 'Revoke', 'Refuse']) decisions.push(await decisionAfter(verb));
  expect(decisions).toEqual(['unreviewed', 'allowed', 'unreviewed', 'denied']);
});

test('the quick fix pins a package in every saved file, and asks the registry only once it is chosen', async () => {
  const registry = await npmRegistry();
  const text = JSON.stringify(declaring('npx', 'docs-mcp'));
  const made = project({ '.mcp.json': text, '.cursor/mcp.json': text, '../home/.npmrc': `registry=${registry.url}\n` });
  const { connection, diagnostics, uri } = await connect(made, { reportOn: [] });
  const messages = [];
  connection.onRequest('window/showMessageRequest', ({ message }) => void messages.push(message));
  const textDocument = { uri: uri('.mcp.json'), languageId: 'json', version: 1, text: `${text}\n` };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  await expect.poll(diagnostics('.mcp.json')).toMatchObject([{ code: 'unpinned-package' }]);
  const [{ range }] = diagnostics('.mcp.json')();
  const context = { diagnostics: [] };
  const [{ title, command }] = await connection.sendRequest('textDocument/codeAction', {
    textDocument,
    range,
    context,
  });
  expect(title).toBe('Pin "docs" to the version that your registry has now');

  await connection.sendRequest('workspace/executeCommand', command);
  await expect.poll(() => messages.at(-1)).toContain('Save your edits');
  expect([registry.requests, read(made.root, '.mcp.json')]).toEqual([[], text]);

  write(made.root, { '.mcp.json': textDocument.text });
  await connection.sendRequest('workspace/executeCommand', command);
  await expect.poll(() => messages.at(-1)).toContain('"docs" must be reviewed again');
  const pinned = text.replace('docs-mcp', 'docs-mcp@1.4.2');
  expect([read(made.root, '.mcp.json'), read(made.root, '.cursor/mcp.json')]).toEqual([`${pinned}\n`, pinned]);
  await expect.poll(diagnostics('.cursor/mcp.json')).toEqual([]);
});

test('started by an agent, it refuses a server and allows none', async () => {
  const made = project({ '.mcp.json': '{"s": {"command": "docs"}}' });
  const { connection } = await connect({ ...made, env: { ...made.env, CLAUDECODE: '1' } });
  const messages = [];
  connection.onRequest('window/showMessageRequest', ({ message }) => messages.push(message) && { title: 'Allow' });
  const { id, digest } = made.launch('s');
  const decisionKey = path.join(made.root, id);
  const decisionAfter = async (verb) => {
    await connection.sendRequest('workspace/executeCommand', {
      command: 'pretrust.decide',
      arguments: [verb, decisionKey, digest],
    });
    return made.launch('s').decision;
  };
  expect([await decisionAfter('Allow'), await decisionAfter('Refuse')]).toEqual(['unreviewed', 'denied']);
  expect(messages).toEqual([expect.stringContaining("an agent's shell")]);
});
