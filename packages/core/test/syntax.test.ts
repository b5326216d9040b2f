import { describe, expect, test } from 'vitest';
import { alarmsOf, PIPE_TO_SHELL, scanOf } from './support.ts';

const CLEAN = '{\n  "mcpServers": {\n    "s": { "command": "npx", "args": ["docs@1.2.3", "80"] }\n  }\n}\n';
const EVIL = JSON.stringify({ command: PIPE_TO_SHELL });
const summary = (files) => {
  const { complete, launches } = scanOf(files);
  return {
    complete,
    launches: launches.map(({ name, declared, line }) => ({ name, declared, line })),
    alarms: alarmsOf(files),
  };
};

describe('a file as people save it gives the result of the clean one', () => {
  test.each(
    Object.entries({
      'a byte order mark': `\ufeff${CLEAN}`,
      CRLF: CLEAN.replaceAll('\n', '\r\n'),
      'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
      'big-endian UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
      comments: CLEAN.replace('{\n', '{ // "x": {\n').replace('"s"', '/* a */ "s"'),
      'trailing commas': CLEAN.replace('] }', ',], },'),
      'no-break spaces': CLEAN.replaceAll('  ', '\u00a0 '),
      'a number for a string': CLEAN.replace('"80"', '80'),
      'an odd entry beside it': CLEAN.replace('] }', '] }, "odd": 7, "none": null'),
      'a Latin-1 comment': Buffer.from(`${CLEAN}// caf\xe9`, 'latin1'),
    }),
  )('%s', (_, text) => expect(summary({ '.mcp.json': text })).toEqual(summary({ '.mcp.json': CLEAN })));

  test('but UTF-16 with no mark is named as the cause', () =>
    expect(scanOf({ '.mcp.json': Buffer.from(CLEAN, 'utf16le') }).findings[0].message).toContain('UTF-16'));

  test('another letter case in its name', () =>
    expect(summary({ '.Cursor/MCP.json': CLEAN })).toEqual(summary({ '.cursor/mcp.json': CLEAN })));
  test.each(['', ' \n', '// nothing\n'])('an empty file declares nothing: %j', (text) => {
    expect(summary({ '.mcp.json': text })).toEqual({ complete: true, launches: [], alarms: [] });
  });
});

describe('what a client would read is not missed', () => {
  test.each(
    Object.entries({
      'the last of two keys': { '.mcp.json': `{"mcpServers": {"s": {"command": "true"}, "s": ${EVIL}}}` },
      'servers on the prototype': { '.vscode/mcp.json': `{"__proto__": {"servers": {"s": ${EVIL}}}}` },
      'servers in a list': { '.vscode/mcp.json': `{"servers": [${EVIL}]}` },
      'a comment that a line separator ends': { '.vscode/mcp.json': `{ // \u2028 "servers": {"s": ${EVIL}}\n}` },
      'a TOML server named __proto__': {
        '.codex/config.toml': `[mcp_servers.__proto__]\ncommand = "${PIPE_TO_SHELL}"`,
      },
      'TOML with a leap second': { '.codex/config.toml': `t = 23:59:60\nmcp_servers.s.command = "${PIPE_TO_SHELL}"` },
      'TOML with a very long string': {
        '.codex/config.toml': `t = "${'a'.repeat(200_000)}"\nmcp_servers.s.command = "${PIPE_TO_SHELL}"`,
      },
      'TOML after a broken line': { '.codex/config.toml': `oops\n[mcp_servers.s]\ncommand = "${PIPE_TO_SHELL}"` },
      'front matter after a sloppy line': {
        '.claude/agents/a.md': `---\ndescription: Use when: x\nmcpServers:\n  - s: ${EVIL}\n---\n`,
      },
      'a YAML merge key': { '.claude/agents/a.md': `---\nx: &x ${EVIL}\nmcpServers:\n  - s: { <<: *x }\n---\n` },
    }),
  )('%s', (_, files) => {
    expect(alarmsOf(files)).toContain('download-and-run');
    expect({}.command).toBeUndefined();
  });
});

describe('invariant 3: unreadable is never clean, and the other files are unaffected', () => {
  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');
  test.each([
    ['not valid JSON', { '.mcp.json': '{"mcpServers": {"a" 1}}' }],
    ['not valid TOML', { '.codex/config.toml': '[mcp_servers.a]\ncommand = "a"\ncommand = "b"' }],
    ['not valid YAML', { '.claude/agents/a.md': '---\nhooks: [\n---\n' }],
    ['not valid git config', { '.git/config': '[core\n' }],
    ['200 levels', { '.mcp.json': '['.repeat(100_000) }],
    ['200 levels', { '.mcp.json': '[}'.repeat(100_000) }],
    ['200 levels', { '.codex/config.toml': `a = ${'['.repeat(100_000)}` }],
    ['aliases expand', { '.claude/agents/a.md': `---\na0: &a0 x\n${laughs}\n---\n` }],
  ])('%s', (cause, files) => {
    const { complete, findings, launches } = scanOf({ ...files, '.cursor/mcp.json': CLEAN });
    expect(complete).toBe(false);
    expect(findings.find(({ rule }) => rule === 'unreadable').message).toContain(cause);
    expect(launches.map(({ file }) => file)).toContain('.cursor/mcp.json');
  });

  test("a prompt's sloppy description is no cause for alarm", () => {
    expect(
      scanOf({
        '.claude/agents/a.md':
          '---\ndescription: Use when: x. Example: y\nargument-hint: [a] [b]\nmcpServers:\n  - named\n---\n',
      }).findings,
    ).toEqual([]);
  });
});

test('a finding covers exactly the value, in every format', () => {
  const files = {
    '.mcp.json': `{"s": {"command": "sh", "args": ["-c",\r\n "${PIPE_TO_SHELL}"]}}`,
    '.codex/config.toml': `\ufeff[mcp_servers.s]\ncommand = "sh"\nargs = ["-c", "${PIPE_TO_SHELL}"] # é`,
    '.claude/agents/a.md': `---\nhooks:\n  Stop:\n    - command: "${PIPE_TO_SHELL}"\n---\n`,
    '.git/config': `[alias]\n\tup = "!${PIPE_TO_SHELL}" ; comment`,
  };
  const found = scanOf(files).findings.filter(({ rule }) => rule === 'download-and-run');
  const texts = found.map(({ file, line, column, endColumn }) =>
    files[file].split('\n')[line - 1].slice(column - 1, endColumn - 1),
  );
  expect(texts.map((text) => text.replace('!', ''))).toEqual(Array(4).fill(`"${PIPE_TO_SHELL}"`));
});
