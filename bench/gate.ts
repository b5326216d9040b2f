// The gate in a real editor: how soon it blocks, and how often that is before a `dev` server starts.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { logged, startEditor } from '../test/editor/support/editor.ts';
import { write } from '../test/support/files.ts';
import { manyFiles } from './repositories.mjs';
import { median, printTable } from './support.mjs';

const TRIES = Number(process.env.TRIES ?? 20);
/** Long enough for a server that VS Code has begun to start to write its log. */
const SETTLE_MS = 2500;

const config = (name) => ({
  '.vscode/mcp.json': { servers: { [name]: logged(name, { dev: { watch: 'nothing/**' } }) } },
});
const isDenied = (editor, name) => () => JSON.stringify(editor.denied()).includes(`"${name}"`);

test('at the first opening of a trusted folder', async () => {
  const editor = await startEditor({ trusted: true });
  const folders = { small: editor.folder({}, 'small'), large: editor.folder(manyFiles(50_000), 'large') };
  const openings = [];
  for (let index = 0; index < TRIES; index++) {
    const [name, size] = [`opening-${index}`, index % 2 ? 'large' : 'small'];
    let written;
    const watcher = fs.watch(editor.settingsFile.replace(/settings\.json$/, ''), () => {
      if (isDenied(editor, name)()) written ??= fs.statSync(editor.settingsFile).mtimeMs;
    });
    const window = await editor.open(write(folders[size], config(name)));
    await window.modal(`"${name}"?`);
    await sleep(SETTLE_MS);
    watcher.close();
    // VS Code's own marks, so that the extension is measured as it is shipped.
    const marks = await window.probe('marks');
    const since = (step) =>
      written - marks.find((mark) => mark.name === `code/extHost/${step}/pretrust.pretrust`).startTime;
    openings.push({
      size,
      activated: since('willActivateExtension'),
      loaded: since('willLoadExtensionCode'),
      won: !editor.started().includes(name),
    });
    await window.close();
  }
  const row = (size) => {
    const times = (from) => openings.filter((opening) => opening.size === size).map((opening) => opening[from]);
    const figures = [median(times('activated')), Math.max(...times('activated')), median(times('loaded'))];
    return [size === 'small' ? 'A small folder' : '50,000 files', ...figures.map((time) => `${time.toFixed(0)} ms`)];
  };
  printTable([
    ['Activation to block written', 'Median', 'Slowest', 'Median, with loading the code'],
    row('small'),
    row('large'),
  ]);
  console.log(
    `At a trusted folder's first opening the gate won ${openings.filter(({ won }) => won).length} of ${TRIES}.\n`,
  );
});

test('written while the window is open', async () => {
  const editor = await startEditor({ trusted: true });
  const folder = editor.folder(config('control'));
  editor.allow(folder, 'control');
  await editor.open(folder);
  await expect.poll(editor.started).toEqual(['control']);
  await sleep(5 * SETTLE_MS);
  for (let index = 0; index < TRIES; index++) {
    write(folder, config(`written-${index}`));
    await expect.poll(isDenied(editor, `written-${index}`)).toBe(true);
    await sleep(SETTLE_MS);
  }
  const lost = new Set(editor.started().filter((name) => name !== 'control')).size;
  // The control: a server that is written now, and allowed, does start.
  write(folder, config('control'));
  await expect.poll(() => editor.started().filter((name) => name === 'control').length).toBeGreaterThan(1);
  console.log(`Written while the window is open, the gate won ${TRIES - lost} of ${TRIES}.\n`);
});

test.each([0, 1])('arrived while its window was closed, with %i other windows open', async (stayOpen) => {
  const bare = await startEditor({ trusted: true, bare: true });
  await bare.open(bare.folder(config('control')));
  await expect.poll(bare.started).toEqual(['control']);
  await bare.stop();

  const editor = await startEditor({ trusted: true });
  write(path.dirname(editor.settingsFile), { 'mcp.json': { servers: { own: editor.installed('own') } } });
  const folder = editor.folder(config('first'));
  const visit = async (name, isLoaded) => {
    const load = isLoaded ? os.cpus().map(() => spawn(process.execPath, ['-e', 'for (;;);'])) : [];
    try {
      const window = await editor.open(write(folder, config(name)));
      await window.press(`"${name}"?`, 'Escape');
      await sleep(SETTLE_MS);
      return window;
    } finally {
      for (const child of load) child.kill();
    }
  };
  const leave = async (window) => {
    await window.close();
    await expect
      .poll(() => fs.readdirSync(path.join(editor.profile.env.PRETRUST_HOME, 'leases')))
      .toHaveLength(stayOpen);
  };
  let window = await visit('first');
  if (stayOpen)
    await expect.poll((await editor.open(editor.folder(config('other'), 'other'))).status).toContain('blocked');
  for (let index = 0; index < TRIES; index++) {
    await leave(window);
    window = await visit(`arrived-${stayOpen}-${index}`, index % 2);
  }
  await window.probe('supplyServer', editor.installed(`supplied-${stayOpen}`));
  await expect
    .poll(window.afterStarting(editor.alive))
    .toEqual(expect.arrayContaining(['own', `supplied-${stayOpen}`]));
  const lost = editor.started().filter((name) => name.startsWith('arrived'));
  console.log(
    `Of ${TRIES} servers that arrived while their window was closed and ${stayOpen} others were open, ${lost.length} started.\n`,
  );
  expect(lost).toEqual([]);
});
