// How soon a real editor shows a decision, in a folder with many servers and in one with few.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startEditor } from '../test/editor/support/editor.ts';
import { manyFiles } from './repositories.mjs';
import { median, printTable, verdictOn } from './support.mjs';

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

/** A window on a new folder, with its questions dismissed and the view open. */
async function opened(count) {
  const editor = await startEditor({ trusted: true });
  const folder = editor.folder(withServers(count));
  const window = await editor.open(folder);
  await window.press('"s0"?', 'Escape');
  await window.showView();
  await sleep(3 * SETTLE_MS);
  const host = fs.readFileSync(path.join(window.mailbox, 'owner'), 'utf8');
  const childOf = (words) => execFileSync('pgrep', ['-P', host, '-f', words], { encoding: 'utf8' }).trim();
  const close = () => {
    const peaks = [host, childOf('pretrust.cjs lsp'), childOf('checker.cjs')].map((pid) => peakOf(pid).toFixed(0));
    return editor.stop().then(() => `${peaks.join(', ')} MB`);
  };
  return { editor, folder, window, close };
}

async function allowOne(count) {
  const { window, close } = await opened(count);
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    times.push(await timed(window, () => window.inRow('s0', 'Allow'), `Pretrust: ${count - 1} blocked, 1 allowed`));
    await timed(window, () => window.inRow('s0', 'Revoke'), `Pretrust: ${count} blocked`);
  }
  return { time: median(times), peaks: await close() };
}

async function allowAll(count) {
  const { editor, folder, window, close } = await opened(count);
  await window.command('pretrust.reviewAll');
  await window.picker.locator('.quick-input-header').getByRole('checkbox').click();
  await sleep(SETTLE_MS);
  const confirm = () => window.picker.getByRole('button', { name: 'OK' }).click();
  const time = await timed(window, confirm, `Pretrust: ${count} allowed`);
  expect([editor.denied(), await window.probe('setting', 'chat.mcp.deniedServers')]).toEqual([[], undefined]);
  const peaks = await close();
  const scans = Array.from({ length: 5 }, () => {
    const started = performance.now();
    editor.cli(folder, 'scan');
    return performance.now() - started;
  });
  return { time, peaks, scan: median(scans) };
}

test('a decision among 300 servers and among 3', async () => {
  const [few, many, all] = [await allowOne(3), await allowOne(300), await allowAll(300)];
  const ms = (time) => `${time.toFixed(0)} ms`;
  printTable([
    [
      'Among 20,000 files',
      'Shows after',
      'Ratio',
      'Target',
      'Peaks of the extension host, the language server and the checker',
    ],
    ['"Allow", with 3 servers', ms(few.time), '', '', few.peaks],
    ['"Allow", with 300', ms(many.time), ...verdictOn(many.time / few.time, 2), many.peaks],
    [
      `"Review All" of 300, against the CLI's scan (${ms(all.scan)})`,
      ms(all.time),
      ...verdictOn(all.time / all.scan, 5),
      all.peaks,
    ],
  ]);
});
