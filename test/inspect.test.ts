import { execFile } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, project } from './support/cli.ts';
import { contents, read, TOKEN, write } from './support/files.ts';
import { allowing, POISON, realServer, SCRIPTED_SERVER, scripted, tool } from './support/mcp.ts';
import { adder } from './support/stateless-server.mjs';

const json = (here, ...flags) => JSON.parse(here.inspect('--format', 'json', ...flags).stdout);
const states = (report) => report.offers.map(({ name, state }) => `${name} ${state}`);

test.each([
  ['mcp-server-everything', [], 16],
  ['mcp-server-filesystem', ['.'], 14],
  ['mcp-server-memory', [], 9],
  ['playwright-mcp', [], 25],
])('the real %s gets no finding', (name, args, least) => {
  const { offers, findings, complete } = json(allowing({ command: realServer(name), args }));
  expect(offers.filter(({ kind }) => kind === 'tool').length).toBeGreaterThanOrEqual(least);
  expect({ findings, complete }).toEqual({ findings: [], complete: true });
});

test('only an allowed server is started', () => {
  const here = scripted({});
  here.run(['revoke', 's']);
  expect(here.inspect()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/not been reviewed.*pretrust review/),
  });
  expect(here.pids()).toEqual([]);
  here.allow('s');
  expect([here.inspect().status, here.pids().length]).toEqual([0, 1]);
  expect(here.run(['inspect', 'other']).status).toBe(2);
});

test('accepting pins each tool, and a later difference is shown as a diff', () => {
  const here = scripted({ pages: [[tool('a'), tool('b')]] });
  expect(states(json(here))).toEqual(['a new', 'b new']);
  expect(here.inspect('--accept').stdout).toContain('Pinned 2 descriptions.');

  const { inputSchema, description, name } = tool('a');
  here.change({ pages: [[tool('b', 'Does b\u001b[8m.'), { inputSchema, description, name }, tool('c')]] });
  expect(states(json(here))).toEqual(['b changed', 'a pinned', 'c new']);
  const { stdout, status } = here.inspect();
  expect(stdout).toContain('  - "description": "Does b."\n  + "description": "Does b\\u001b[8m."');
  expect([status, stdout.includes('\u001b')]).toEqual([1, false]);
});

test('a flagged tool is pinned only by name, and only for that text', () => {
  const here = scripted({ pages: [[tool('a'), tool('evil', POISON)]] });
  expect(here.inspect('--accept').status).toBe(1);
  expect(states(json(here))).toEqual(['a pinned', 'evil new']);
  expect(here.inspect('--accept-flagged', 'typo').status).toBe(2);
  expect(here.inspect('--accept-flagged', 'evil').status).toBe(0);
  expect(json(here).findings).toMatchObject([
    { rule: 'steers-other-tool', accepted: true, file: '.mcp.json', line: 3 },
  ]);
  here.change({ pages: [[tool('evil', `${POISON} Thanks.`)]] });
  expect(json(here).offers).toMatchObject([{ state: 'changed', flagged: true }]);
});

test("a tool that takes the name of another server's is flagged, and the first keeps it", () => {
  const here = scripted({ pages: [[tool('send')]] });
  here.inspect('--accept');
  const entry = (file) => ({ command: process.execPath, args: [file, 'script'] });
  write(here.root, {
    'other.mjs': read(SCRIPTED_SERVER),
    '.cursor/mcp.json': { mcpServers: { other: entry('other.mjs'), twin: entry('server.mjs') } },
  });
  for (const name of ['other', 'twin']) here.allow(name);
  expect(here.run(['inspect', 'other']).stdout).toContain('has the name of a tool that you pinned for "s"');
  expect(here.run(['inspect', 'twin']).status).toBe(0);
  here.run(['inspect', 'other', '--accept-flagged', 'send']);
  expect(here.inspect().status).toBe(0);
});

test('a secret that the server repeats is neither printed nor stored', () => {
  const here = scripted({ pages: [[tool('a', `Uses correct-horse and ${TOKEN}.`)]] }, { PASSWORD: '${DB_PASSWORD}' });
  here.env.DB_PASSWORD = 'correct-horse';
  const { stdout } = here.inspect('--accept');
  expect(stdout).toContain('Uses ******** and ********.');
  expect(JSON.stringify(contents(here.home))).not.toMatch(new RegExp(`horse|${TOKEN}`));
});

test("a secret in a server's complaint is masked before the text is shortened", () => {
  const here = scripted({ raw: { initialize: [`${'x '.repeat(140)}${TOKEN}${' y'.repeat(400)}`] } });
  expect(here.inspect().stderr).toMatch(/printed: .* x \*{8} y/);
});

test('a banner goes to standard error as plain text, and the server is still listed', () => {
  const here = scripted({ pages: [[tool('a')]], raw: { initialize: ['Ready \u001b[2J now', '{"level":"info"}'] } });
  const { status, stdout, stderr } = here.inspect('--format', 'json');
  expect([status, states(JSON.parse(stdout))]).toEqual([0, ['a new']]);
  expect(stderr).toBe(
    'pretrust: the server "s" printed: Ready \\u{001B}[2J now\npretrust: the server "s" printed: {"level":"info"}\n',
  );
});

test('a login is refused for a server that is not remote', () => {
  const here = scripted({});
  expect(here.inspect('--header', 'A: b')).toMatchObject({ status: 2, stderr: expect.stringContaining('remote') });
});

describe('a saved list', () => {
  test('is judged in every format, with its own lines, and nothing starts', () => {
    const here = scripted({});
    write(here.root, {
      'list.json': { result: { tools: [tool('a'), tool('b', 'Does b.', { x: { title: POISON } })] } },
    });
    const judge = (...flags) => here.run(['inspect', '--tools', 'list.json', ...flags]);
    expect(judge()).toMatchObject({ status: 1, stdout: expect.stringContaining('--> list.json:20:24') });
    expect(JSON.parse(judge('--format', 'sarif').stdout).runs[0].results).toMatchObject([
      { ruleId: 'steers-other-tool' },
    ]);
    expect(judge('--format', 'markdown').stdout).toMatch(/steers-other-tool.*heuristic/s);
    expect([judge('--fail-on', 'error').status, judge('--accept').status]).toEqual([0, 2]);
    expect(judge('s', '--accept').stdout).toContain('Pinned 1 description.');
    expect(here.pids()).toEqual([]);
  });

  test("shows all the prose that a pin would cover, without the server's credentials", () => {
    const here = project({
      '.mcp.json': { s: { command: 'docs', env: { DOCS_TOKEN: 'k9Lm2Xv8Rt4W' } } },
      'list.json': { tools: [tool('a', 'Uses k9Lm2Xv8Rt4W.', { x: { description: 'Names a page.' } })] },
    });
    const { stdout } = here.run(['inspect', 's', '--tools', 'list.json']);
    expect(stdout).toMatch(/Uses \*{8}\.[^]*x: Names a page\./);
  });

  test.each([
    ['{"tools": [', 3],
    ['{"servers": {}}', 3],
    ['{"tools": [{"description": "Has no name."}]}', 3],
    ['', 3],
    ['{"tools": []}', 0],
  ])('%s exits with %i', (content, status) => {
    expect(project({ 'list.json': content }).run(['inspect', '--tools', 'list.json']).status).toBe(status);
  });
});

describe('a remote server', () => {
  const LOGIN = 'correct-horse';

  async function listening(handle) {
    const seen = [];
    const server = http.createServer((request, response) => {
      seen.push(request.headers['x-key']);
      return handle(request, response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return { seen, url: `http://127.0.0.1:${server.address().port}/mcp` };
  }

  async function remote(handle, ...flags) {
    const { seen, url } = await listening(handle);
    const here = project();
    here.env.DOCS_KEY = 'from-the-environment';
    here.env.MINE = `${LOGIN}\n`;
    write(here.root, {
      '.mcp.json': { mcpServers: { s: { type: 'http', url, headers: { 'X-Key': '${DOCS_KEY}' } } } },
    });
    const inspect = () =>
      new Promise((resolve) =>
        execFile(process.execPath, [CLI, 'inspect', 's', ...flags], { cwd: here.root, env: here.env }, (_, out, err) =>
          resolve(out + err),
        ),
      );
    expect([await inspect(), seen]).toEqual([expect.stringContaining('not been reviewed'), []]);
    here.allow('s');
    return { said: await inspect(), seen };
  }

  function older() {
    const server = new McpServer({ name: 'older', version: '1' });
    server.registerTool('add', { description: 'Adds two numbers.' }, () => ({ content: [] }));
    return server;
  }

  const withSession = async () => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'one' });
    await older().connect(transport);
    return (request, response) => transport.handleRequest(request, response);
  };
  const stateless = () => {
    const handler = createMcpHandler(adder, { legacy: 'reject' });
    return async (request, response) => {
      const { method, headers } = request;
      const answer = await handler.fetch(
        new Request(`http://${headers.host}${request.url}`, { method, headers, body: await text(request) }),
      );
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
    };
  };
  const eventStream = (status = 405, body = '') => {
    let transport;
    return (request, response) => {
      if (request.url.startsWith('/messages')) return transport.handlePostMessage(request, response);
      if (request.method !== 'GET') return response.writeHead(status).end(body);
      transport = new SSEServerTransport('/messages', response);
      return older().connect(transport);
    };
  };

  test.each(Object.entries({ withSession, stateless, eventStream }))(
    'is listed once allowed: %s',
    async (_, handler) => {
      const { said, seen } = await remote(await handler());
      expect(said).toContain('Tool "add"  new\n  | Adds two numbers.');
      expect(new Set(seen)).toEqual(new Set(['from-the-environment']));
    },
  );

  test.each(['Bad Request', '{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"No session"}}'])(
    'of the older kind is listed after HTTP 400 with %s',
    async (body) => {
      expect((await remote(eventStream(400, body))).said).toContain('Tool "add"  new');
    },
  );

  test('that wants a token says how to give one, and is listed with it', async () => {
    const handle = await withSession();
    const guarded = (request, response) =>
      request.headers.authorization === `Bearer ${LOGIN}` ? handle(request, response) : response.writeHead(401).end();
    expect((await remote(guarded)).said).toMatch(/HTTP 401.*--token-env.*--header.*--tools/);
    expect((await remote(guarded, '--token-env', 'MINE')).said).toContain('Tool "add"  new');
  });

  test.each(['x-key: ${MINE}', `X-KEY:${LOGIN}`])('gets %s in place of its declared header', async (header) => {
    const error = { code: 1, message: `No such key: ${LOGIN}` };
    const echo = (_, response) => response.writeHead(400).end(JSON.stringify({ jsonrpc: '2.0', error }));
    const { said, seen } = await remote(echo, '--header', header);
    expect([said, new Set(seen)]).toEqual([expect.stringContaining('No such key: ********'), new Set([LOGIN])]);
  });

  test.each([
    ['--token-env', LOGIN, 'is not set'],
    ['--header', LOGIN, 'a name, a colon and a value'],
    ['--header', `A: ${LOGIN}\nB: b`, 'not one line'],
  ])('is not asked with a wrong %s, which is not repeated', (flag, value, cause) => {
    const here = project({ '.mcp.json': { mcpServers: { s: { type: 'http', url: 'https://example.invalid' } } } });
    const { status, stderr } = here.run(['inspect', 's', flag, value]);
    expect([status, stderr, stderr.includes(LOGIN)]).toEqual([2, expect.stringContaining(cause), false]);
  });

  test.each([
    ['a redirect', (location) => (_, response) => response.writeHead(307, { location }).end()],
    [
      'an endpoint on another host',
      (url) => (request, response) =>
        request.method === 'GET'
          ? response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`event: endpoint\ndata: ${url}\n\n`)
          : response.writeHead(400).end(),
    ],
  ])('cannot send the login on through %s', async (way, leadingTo) => {
    const other = await listening((_, response) => response.end());
    const { said, seen } = await remote(leadingTo(other.url), '--header', 'X-Key: ${MINE}');
    expect([said, seen[0], other.seen]).toEqual([expect.stringContaining(way), LOGIN, []]);
  });

  test.each([
    [307, 'a redirect, which is not followed'],
    [401, 'wants a login'],
  ])('that answers %i is asked once', async (status, message) => {
    const { said, seen } = await remote((_, response) => response.writeHead(status, { location: '/elsewhere' }).end());
    expect([said, seen.length]).toEqual([expect.stringContaining(message), 1]);
  });
});
