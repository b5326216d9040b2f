// How soon a real editor shows a decision, in a folder with many servers and in one with few.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startEditor } from '../test/editor/support/editor.ts';
import { manyFiles } from './repositories.mjs';
import { median, printTable } from './support.mjs';

const ROUNDS = 7;
const SETTLE_MS = 2000;

const withServers = (count) => {
  const names = Array.from({ length: count }, (_, index) => `s${index}`);
  const servers = Object.fromEntries(names.map((name) => [name, { command: 'node', args: [`tools/${name}.js`] }]));
  const scripts = Object.fromEntries(names.map((name) => [`tools/${name}.js`, `console.log('${name}');\n`]));
  return { ...manyFiles(20_000), ...scripts, '.vscode/mcp.json': { servers } };
};

/** From the next click until the status bar has this text, on the page's own clock. */
async function timed({ page }, click, status) {
  await page.evaluate((wanted) => {
    const item = document.querySelector('[id="pretrust.pretrust.status"]');
    globalThis.elapsed = new Promise((resolve) => {
      let clicked;
      addEventListener('pointerup', () => (clicked = performance.now()), { capture: true, once: true });
      const observer = new MutationObserver(
        () => item.textContent.trim() === wanted && resolve(performance.now() - clicked),
      );
      observer.observe(item, { subtree: true, childList: true, characterData: true });
    });
  }, status);
  await click();
  const elapsed = await page.evaluate(() => globalThis.elapsed);
  await sleep(SETTLE_MS);
  return elapsed;
}

const peakOf = (pid) => Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

async function measure(count) {
  const editor = await startEditor({ trusted: true });
  const folder = editor.folder(withServers(count));
  const scans = Array.from({ length: 5 }, () => {
    const started = performance.now();
    editor.cli(folder, 'scan');
    return performance.now() - started;
  });
  const window = await editor.open(folder);
  await window.press('"s0"?', 'Escape');
  await window.showView();
  await sleep(5 * SETTLE_MS);
  const allows = [];
  for (let round = 0; round < ROUNDS; round++) {
    allows.push(await timed(window, () => window.inRow('s0', 'Allow'), `Pretrust: ${count - 1} blocked, 1 allowed`));
    await timed(window, () => window.inRow('s0', 'Revoke'), `Pretrust: ${count} blocked`);
  }
  await window.command('pretrust.reviewAll');
  await window.picker.locator('.quick-input-header').getByRole('checkbox').click();
  await sleep(SETTLE_MS);
  const all = await timed(
    window,
    () => window.picker.getByRole('button', { name: 'OK' }).click(),
    `Pretrust: ${count} allowed`,
  );
  expect(editor.denied()).toEqual([]);
  const host = fs.readFileSync(path.join(window.mailbox, 'owner'), 'utf8');
  const server = execFileSync('pgrep', ['-P', host, '-f', 'pretrust.cjs lsp'], { encoding: 'utf8' }).trim();
  const result = { scan: median(scans), allow: median(allows), all, host: peakOf(host), server: peakOf(server) };
  await editor.stop();
  return result;
}

test('a decision among 300 servers and among 3', async () => {
  const [few, many] = [await measure(3), await measure(300)];
  const ms = (time) => `${time.toFixed(0)} ms`;
  const row = (name, time, against, base, target) => [
    name,
    ms(time),
    `${against}, ${ms(base)}`,
    (time / base).toFixed(1),
    target,
  ];
  printTable([
    ['With 300 servers among 20,000 files', 'Shows after', 'Against', 'Ratio', 'Target'],
    row('One "Allow"', many.allow, 'With 3 servers', few.allow, '2'),
    row('"Review All"', many.all, "The CLI's scan", many.scan, '5'),
  ]);
  console.log(
    `The extension host peaked at ${many.host.toFixed(0)} MB (${few.host.toFixed(0)} MB with 3 servers), and the language server at ${many.server.toFixed(0)} MB.\n`,
  );
});
