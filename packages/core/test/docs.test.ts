// Generated pages. `npm run docs` rewrites them.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLIENTS, RULES, rulePage } from '../src/index.ts';

const docs = (...parts) => path.join(import.meta.dirname, '..', '..', '..', 'docs', ...parts);

test.each(RULES.map((rule) => [rule.id, rule]))('the page for %s is current', async (id, rule) => {
  await expect(rulePage(rule)).toMatchFileSnapshot(docs('rules', `${id}.md`));
});

test('the list of rules is current, and no page is left over', async () => {
  const rows = RULES.map(({ id, severity, title }) => `| [${id}](${id}.md) | ${severity} | ${title} |`);
  const levels = [
    '- `error`: an ordinary project has no reason to do this.',
    '- `warning`: it has honest uses, but a person should look.',
    '- `note`: it is normal, and worth knowing.',
  ];
  const page = [
    '# Rules',
    '',
    ...levels,
    '',
    '`pretrust explain RULE` prints a page.',
    '',
    '| Rule | Severity | The launch, setting or file… |',
    '|---|---|---|',
    ...rows,
    '',
  ];
  await expect(page.join('\n')).toMatchFileSnapshot(docs('rules', 'README.md'));
  expect(
    fs
      .readdirSync(docs('rules'))
      .filter((name) => name !== 'README.md' && !RULES.some(({ id }) => name === `${id}.md`)),
  ).toEqual([]);
});

test('the table of clients is current', async () => {
  const evidence = {
    ran: 'the real client',
    source: 'its source',
    docs: "its maker's docs",
    'third-party': "other tools' reports",
  };
  const rows = CLIENTS.map(({ name, files, evidence: from }) => {
    const paths = [...new Set(files.flatMap((file) => file.paths))].map((file) => `\`${file}\``);
    return `| ${name} | ${paths.join(', ')} | ${evidence[from]} |`;
  });
  const table = ['| Client | What is read | Checked against |', '|---|---|---|', ...rows].join('\n');
  const page = fs.readFileSync(docs('clients.md'), 'utf8').replace(/^\| Client \| What is read.*(\n\|.*)*/m, table);
  expect(page).toContain(table);
  await expect(page).toMatchFileSnapshot(docs('clients.md'));
});
