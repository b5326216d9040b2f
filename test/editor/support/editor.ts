import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { inject, onTestFinished } from 'vitest';
import { scratchProfile } from '../../../scripts/tools/code-server.mjs';
import { CLI, pretrust } from '../../support/cli.ts';
import { read, scratch, write } from '../../support/files.ts';
import { isAlive, loggingServer, startsIn } from '../../support/logging-server.ts';
import { withEtc, withSpoiledDisk } from '../../support/machine.ts';
import { backend } from './backends.ts';
import { Window } from './window.ts';

const VSIX = path.join(import.meta.dirname, '..', '..', '..', 'dist', 'pretrust.vsix');

export const BASE_SETTINGS = {
  'window.dialogStyle': 'custom',
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'security.workspace.trust.startupPrompt': 'never',
  'files.autoSave': 'off',
  'chat.disableAIFeatures': false,
  'git.enabled': false,
};

/** A server entry that logs its start under this name. */
export const logged = (name, more = {}) => ({ command: 'node', args: ['server.mjs', name], ...more });

export const DEV = { dev: { watch: 'nothing/**' } };

/** An editor with the packaged extension in a profile of its own. `trusted` switches Workspace Trust off, and `bare` leaves Pretrust out. */
export async function startEditor({ trusted = false, settings = {}, env = {}, policy, stateDisk, setup, bare } = {}) {
  const editor = new Editor(scratch(), trusted, env, setup);
  write(editor.profile.directory, {
    'data/User/settings.json': typeof settings === 'string' ? settings : { ...BASE_SETTINGS, ...settings },
  });
  await backend.manage(
    editor.profile,
    [...(bare ? [] : [VSIX]), inject('probe')].flatMap((vsix) => ['--install-extension', vsix]),
  );
  if (policy) {
    const { etc, prefix } = withEtc(editor.profile.directory, { 'pretrust/policy.json': policy });
    editor.policyFile = path.join(etc, 'pretrust/policy.json');
    editor.profile.wrapper = prefix;
  }
  if (stateDisk) editor.profile.wrapper = await withSpoiledDisk(editor.profile.env.PRETRUST_HOME, stateDisk);
  await editor.start();
  onTestFinished(async ({ task }) => {
    if (task.result.state === 'fail')
      await editor.last?.screenshot(
        path.join(path.dirname(VSIX), 'failures', `${task.name.slice(0, 60).replace(/\W+/g, '-')}.png`),
      );
    await editor.stop();
  });
  return editor;
}

class Editor {
  constructor(directory, trusted, env, setup) {
    const profile = scratchProfile(directory);
    this.mailbox = path.join(directory, 'mailbox');
    this.profile = { ...profile, env: { ...profile.env, ...env, PROBE_MAILBOX: this.mailbox } };
    this.trusted = trusted;
    this.setup = setup;
    this.log = path.join(directory, 'starts.log');
    this.settingsFile = path.join(directory, 'data', 'User', 'settings.json');
    fs.mkdirSync(profile.env.HOME);
  }

  async start() {
    this.running = await backend.start(this.profile, this.trusted, this.setup);
  }

  async stop() {
    await this.running?.stop();
    this.running = undefined;
  }

  /** VS Code runs an extension's uninstall script at its next start. */
  async uninstall(window) {
    await window.close();
    await this.stop();
    await backend.manage(this.profile, ['--uninstall-extension', 'pretrust.pretrust']);
    await this.start();
    await this.open(this.folder({}, 'other'));
  }

  /** Writes a folder with the logging server in it. */
  folder(files, name = 'app') {
    return write(path.join(this.profile.env.HOME, name), { 'server.mjs': loggingServer(this.log), ...files });
  }

  /** A server outside every folder, as an installed one is. */
  installed = (name, more) => {
    const directory = write(this.profile.directory, { 'installed.mjs': loggingServer(this.log) });
    return { command: 'node', args: [path.join(directory, 'installed.mjs'), name], ...more };
  };

  /** `first` is the workspace's first folder, when the target is a workspace file. */
  async open(target, first = target) {
    const mailbox = path.join(this.mailbox, path.basename(first));
    fs.rmSync(mailbox, { recursive: true, force: true });
    const page = await this.running.open(target);
    this.last = new Window(page, mailbox, () => this.running.close(page));
    return this.last;
  }

  cli(cwd, ...args) {
    return pretrust(args, { cwd, env: this.profile.env });
  }

  cliUnderPolicy(cwd, ...args) {
    const [program, ...prefix] = this.profile.wrapper;
    return spawnSync(program, [...prefix, process.execPath, CLI, ...args], {
      cwd,
      env: this.profile.env,
      encoding: 'utf8',
    });
  }

  allow(cwd, name) {
    const { launches } = JSON.parse(this.cli(cwd, 'scan', '--format', 'json').stdout);
    return this.cli(cwd, 'allow', name, '--digest', launches.find((launch) => launch.name === name).digest);
  }

  /** The names of the servers that have started, in order. */
  started = () => startsIn(this.log).map(({ argv }) => argv[0]);
  alive = () =>
    startsIn(this.log)
      .filter(({ pid }) => isAlive(pid))
      .map(({ argv }) => argv[0]);
  settingsText = () => read(this.settingsFile);
  setting = (key) => parse(this.settingsText())[key];
  denied = () => this.setting('chat.mcp.deniedServers') ?? [];
}
