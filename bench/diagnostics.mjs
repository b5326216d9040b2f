// From an edit's notification to the language server's diagnostics for it.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { SMALL } from '../scripts/sample-repository.mjs';
import { withFiles } from './repositories.mjs';
import { CLI, ENV, folderWith, median, printTable } from './support.mjs';

const EDITS = 40;

/** @param {string} root */
async function editTimes(root) {
  const child = spawn(process.execPath, [CLI, 'lsp'], { env: ENV });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const uri = pathToFileURL(path.join(root, '.mcp.json')).href;
  /** @param {string} spec */
  const diagnosed = (spec) =>
    new Promise((resolve) =>
      connection.onNotification('textDocument/publishDiagnostics', (published) => {
        if (JSON.stringify(published).includes(spec)) resolve(undefined);
      }),
    );
  /** @param {string} spec */
  const textWith = (spec) =>
    JSON.stringify({ mcpServers: { ...SMALL['.mcp.json'].mcpServers, edited: { command: 'npx', args: [spec] } } });

  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: pathToFileURL(root).href, capabilities: {} });
  await connection.sendNotification('initialized', {});
  const opened = diagnosed('first-mcp');
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'json', version: 0, text: textWith('first-mcp') },
  });
  await opened;
  const times = [];
  for (let version = 1; version <= EDITS; version++) {
    await sleep(100);
    const [start, answered] = [performance.now(), diagnosed(`edit-${version}-mcp`)];
    const contentChanges = [{ text: textWith(`edit-${version}-mcp`) }];
    await connection.sendNotification('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
    await answered;
    times.push(performance.now() - start);
  }
  child.kill();
  return [median(times), Math.max(...times)].map((time) => `${time.toFixed(0)} ms`);
}

printTable([
  ['An edit to its diagnostics', 'Median', 'Slowest'],
  ['A dozen configs', ...(await editTimes(folderWith(SMALL)))],
  ['A dozen, among 50,000 files', ...(await editTimes(withFiles(50_000)))],
]);
