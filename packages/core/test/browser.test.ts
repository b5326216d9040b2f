import vm from 'node:vm';
import { expect, test } from 'vitest';
import { bundleForBrowser } from '../../../scripts/bundle-for-browser.mjs';
import { scan } from '../src/index.ts';
import { folderOf, GIT_DIRECTORY, PIPE_TO_SHELL } from './support.ts';

const bundled = (contents) =>
  bundleForBrowser({
    stdin: { contents, resolveDir: import.meta.dirname },
    globalName: 'core',
    write: false,
    logLevel: 'silent',
  });

test('a browser bundle of the core gives the same report as Node, with only web globals', async () => {
  const files = {
    ...GIT_DIRECTORY,
    '.git/config': '[core]\n\tfsmonitor = touch marker\n',
    '.vscode/mcp.json': { servers: { json: { command: 'sh', args: ['s.sh'], envFile: '.env' } } },
    '.codex/config.toml': '[mcp_servers.toml]\nurl = "http://example.invalid/mcp"\n',
    '.continue/mcpServers/a.yaml': 'mcpServers:\n  - name: yaml\n    command: node\n',
    '.env': 'NODE_OPTIONS="--require ./hook.js"\n',
    's.sh': PIPE_TO_SHELL,
  };
  const { outputFiles } = await bundled("export * from '../src/index.ts'; export * from '../src/model/index.ts';");
  const { host, root } = folderOf(files);
  const printed = vm.runInNewContext(`${outputFiles[0].text}; JSON.stringify(core.scan(new core.Folder(host, root)))`, {
    TextDecoder,
    TextEncoder,
    URL,
    atob,
    host,
    root,
  });

  const report = JSON.parse(printed);
  expect(report.complete).toBe(true);
  expect(report.launches.map(({ name }) => name)).toEqual(['toml', 'yaml', 'core.fsmonitor', 'json']);
  expect(report.findings.map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(['download-and-run', 'loader-variable', 'plain-http', 'git-program']),
  );
  expect(printed).toBe(JSON.stringify(scan(folderOf(files))));
});

test("a browser bundle that imports one of Node's modules does not build", async () => {
  await expect(bundled("export * from 'path';")).rejects.toThrow('Could not resolve "path"');
});
