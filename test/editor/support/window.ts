import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { read } from '../../support/files.ts';

const plain = (text) => text.replaceAll('\u00a0', ' ');

/** One editor window, driven as a person would drive it, with the probe for what only the API can tell. */
export class Window {
  requests = 0;

  constructor(page, mailbox, close) {
    Object.assign(this, { page, mailbox, close });
    page.setDefaultTimeout(60_000);
    this.dialog = page.locator('.monaco-dialog-box');
    this.view = page.locator('.part.sidebar');
    this.picker = page.locator('.quick-input-widget');
  }

  async probe(...call) {
    await expect.poll(() => fs.existsSync(path.join(this.mailbox, 'owner'))).toBe(true);
    const file = path.join(this.mailbox, `${this.requests++}.request`);
    fs.writeFileSync(`${file}.part`, JSON.stringify(call));
    fs.renameSync(`${file}.part`, file);
    await expect.poll(() => read(`${file}.answer`), { interval: 30 }).not.toBe('');
    const { result, error } = JSON.parse(read(`${file}.answer`));
    if (error) throw new Error(error);
    return result;
  }

  command = (...args) => this.probe('command', ...args);

  /** Waits for a modal with this text, and gives all of its text. */
  async modal(text) {
    const dialog = this.dialog.filter({ hasText: text });
    await dialog.waitFor();
    return plain(await dialog.innerText());
  }

  async answer(text, button) {
    await this.modal(text);
    await this.dialog.getByRole('button', { name: button, exact: true }).click();
  }

  async press(text, key) {
    await this.modal(text);
    await this.page.keyboard.press(key);
  }

  status = async () =>
    plain((await this.page.locator('.statusbar-item', { hasText: 'Pretrust:' }).allInnerTexts()).join()).trim();

  /** Toasts time out and only three show at once, so notifications are read in the notification centre. */
  async notification(text) {
    await this.probe('awaitCommand', 'notifications.showList');
    const item = this.page.locator('.notifications-center .notification-list-item', { hasText: text }).first();
    await expect
      .poll(async () => {
        await this.probe('awaitCommand', 'notifications.showList');
        return item.count();
      })
      .toBe(1);
    return item;
  }

  async notifications() {
    await this.probe('awaitCommand', 'notifications.showList');
    return plain((await this.page.locator('.notifications-center .notification-list-item').allInnerTexts()).join('\n'));
  }

  async choose(text, button) {
    await (await this.notification(text)).getByRole('button', { name: button, exact: true }).click();
  }

  /** Sends a real chat message and waits for its answer, which comes after autostart. */
  async chat() {
    const before = await this.probe('answered');
    await expect.poll(() => this.probe('models')).toBe(1);
    await this.command('workbench.action.chat.open', {
      query: '@probe hi',
      mode: 'agent',
      modelSelector: { vendor: 'probe' },
    });
    await expect.poll(() => this.probe('answered')).toBe(before + 1);
  }

  /** Every way to start servers. A start that is coming has been logged by the time this returns. */
  async startEverything() {
    await this.chat();
    await this.probe('awaitCommand', 'workbench.mcp.startServer', '*');
    await sleep(2000);
  }

  /** For polling a control: VS Code takes a moment to offer a server again after its block is lifted. */
  afterStarting = (observe) => () => this.startEverything().then(observe);

  async tickAll(title) {
    await this.picker.getByText(title).waitFor();
    await this.picker.locator('.quick-input-header').getByRole('checkbox').click();
    await this.picker.getByRole('button', { name: 'OK' }).click();
  }

  /** In the list of further protections, leaves ticked only the rows with these texts. Gives those that were ticked before. */
  async turnOnOnly(...texts) {
    await this.picker.getByText('More Protections').waitFor();
    const recommended = [];
    for (const row of await this.picker.locator('.monaco-list-row').all()) {
      const [text, box] = [plain(await row.innerText()), row.getByRole('checkbox')];
      const isTicked = await box.isChecked();
      if (isTicked) recommended.push(text);
      if (isTicked !== texts.some((each) => text.includes(each))) await box.click();
    }
    await this.picker.getByRole('button', { name: 'OK' }).click();
    return recommended.join('\n');
  }

  async showView() {
    await this.page.locator('.statusbar-item', { hasText: 'Pretrust:' }).click();
    await this.view.getByRole('tree', { name: 'What This Folder Runs' }).waitFor();
  }

  rows = async () =>
    (await this.view.locator('.monaco-list-row').allInnerTexts()).map((text) =>
      plain(text).replace(/\s+/g, ' ').trim(),
    );

  async inRow(text, action) {
    const row = this.view.locator('.monaco-list-row', { hasText: text }).first();
    await row.hover();
    await row.getByRole('button', { name: action }).first().click();
  }

  lenses = async () =>
    (await this.page.locator('.codelens-decoration:visible').allInnerTexts()).map((text) =>
      plain(text).replace(/\s+/g, ' '),
    );

  async hover(text) {
    await this.probe('select', text);
    await this.command('editor.action.showHover');
    const hover = this.page.locator('.monaco-hover:visible', { hasText: 'Runs:' });
    await hover.waitFor();
    return plain(await hover.innerText());
  }

  /** Applies a quick fix at some text in the active editor. */
  async quickFix(text, title) {
    await this.probe('awaitCommand', 'notifications.hideList');
    const rows = this.page.locator('.action-widget .monaco-list-row');
    // New diagnostics cancel a menu that is opening.
    await expect
      .poll(async () => {
        await this.probe('select', text);
        await this.command('editor.action.quickFix');
        await sleep(1500);
        return rows.filter({ hasText: title }).count();
      })
      .toBe(1);
    // The menu ignores the mouse until it has moved, so this goes by keyboard.
    while (!(await rows.and(this.page.locator('.focused')).innerText()).includes(title))
      await this.page.keyboard.press('ArrowDown');
    await this.page.keyboard.press('Enter');
  }

  async screenshot(file, options = {}) {
    if (!this.page.isClosed()) await this.page.screenshot({ path: file, ...options });
  }
}
