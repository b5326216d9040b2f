import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { neovim } from '../../scripts/tools/programs.mjs';
import { CLI, project } from '../support/cli.ts';
import { Link, PIPE_TO_SHELL, read, TOKEN, write } from '../support/files.ts';

test('headless Neovim, set up as the docs say, receives diagnostics, a hover and a fix', { timeout: 900_000 }, () => {
  const { root, top, env } = project({ '.mcp.json': { docs: { command: PIPE_TO_SHELL, env: { API_KEY: TOKEN } } } });
  const snippet = /```lua\n([^`]*)```/.exec(read(import.meta.dirname, '..', '..', 'docs', 'other-editors.md'))[1];
  write(top, {
    'bin/pretrust': new Link(CLI),
    'init.lua': snippet,
    'check.lua': `vim.wait(60000, function() return #vim.diagnostic.get(0) > 1 end)
      local function ask(method, params) return vim.lsp.buf_request_sync(0, method, params, 60000)[1].result end
      local textDocument, position = vim.lsp.util.make_text_document_params(), { line = 4, character = 20 }
      io.write(vim.json.encode({
        rules = vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0)),
        hover = ask('textDocument/hover', { textDocument = textDocument, position = position }).contents.value,
        fix = ask('textDocument/codeAction', { textDocument = textDocument, range = { start = position, ['end'] = position }, context = { diagnostics = {} } })[1].title,
      }))`,
  });
  const args = ['--headless', '-u', '../init.lua', '.mcp.json', '-c', 'luafile ../check.lua', '-c', 'qa!'];
  const { stdout } = spawnSync(neovim(), args, {
    cwd: root,
    env: { ...env, PATH: `${top}/bin:${env.PATH}` },
    encoding: 'utf8',
    timeout: 100_000,
  });
  expect(JSON.parse(stdout)).toMatchObject({
    rules: ['download-and-run', 'literal-credential'],
    hover: expect.stringContaining(PIPE_TO_SHELL),
    fix: expect.stringContaining('from the variable API_KEY'),
  });
});
