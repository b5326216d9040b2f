// Finds each outside program, or installs it, or throws an error that says what is missing.
import fs from 'node:fs';
import path from 'node:path';
import { findOnPath, fromApt, fromCondaForge, installOnce, run } from './install.mjs';

const CODE_SERVER = '4.139.1';

/** code-server runs on Node 24 only, whatever Node runs the project. */
export function node24() {
  return process.versions.node.startsWith('24.') ? process.execPath : fromCondaForge('nodejs', '24', 'node');
}

/** @returns {{ node: string, entry: string }} */
export function codeServer() {
  const node = node24();
  const root = installOnce(`code-server-${CODE_SERVER}`, (folder) => {
    fs.mkdirSync(folder);
    run('npm', ['pack', `code-server@${CODE_SERVER}`], { cwd: folder });
    const tarball = `code-server-${CODE_SERVER}.tgz`;
    run('tar', ['-xzf', tarball, '--strip-components=1'], { cwd: folder });
    fs.rmSync(path.join(folder, tarball));
    // The install scripts only compile terminal and keychain addons, which nothing here uses.
    for (const part of ['.', 'lib/vscode', 'lib/vscode/extensions']) {
      run('npm', ['install', '--omit=dev', '--ignore-scripts'], { cwd: path.join(folder, part) });
    }
  });
  return { node, entry: path.join(root, 'out', 'node', 'entry.js') };
}

export function chromium() {
  const find = () =>
    process.env.CHROMIUM ?? ['chromium', 'chromium-browser', 'google-chrome'].map(findOnPath).find(Boolean);
  if (!find()) fromApt('chromium');
  const found = find();
  if (!found) throw new Error('The editor tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.');
  return found;
}

/** Config-defined hooks and `attr.tree` need a newer git than most distributions ship. */
export function recentGit() {
  const git = findOnPath('git');
  const minor = git && /version 2\.(\d+)/.exec(run(git, ['--version']))?.[1];
  return git && Number(minor) >= 56 ? git : fromCondaForge('git', '2.56', 'git');
}

export function gitLfs() {
  return findOnPath('git-lfs') ?? fromCondaForge('git-lfs', '3', 'git-lfs');
}

export function neovim() {
  return fromCondaForge('nvim', '0.12', 'nvim');
}

export function actionlint() {
  return findOnPath('actionlint') ?? fromCondaForge('actionlint', '1.7', 'actionlint');
}

export function strace() {
  return findOnPath('strace') ?? fromCondaForge('strace', '6', 'strace');
}

export function bubblewrap() {
  return findOnPath('bwrap') ?? fromCondaForge('bubblewrap', '0.11', 'bwrap');
}

export function socat() {
  return findOnPath('socat') ?? fromCondaForge('socat', '1', 'socat');
}

export function uv() {
  return findOnPath('uv') ?? fromCondaForge('uv', '0', 'uv');
}

export function jq() {
  return findOnPath('jq') ?? fromCondaForge('jq', '1', 'jq');
}

export function zsh() {
  return findOnPath('zsh') ?? fromCondaForge('zsh', '5', 'zsh');
}

export function fish() {
  return findOnPath('fish') ?? fromCondaForge('fish', '4', 'fish');
}

export function powershell() {
  return findOnPath('pwsh') ?? fromCondaForge('powershell', '7', 'pwsh');
}

export function fnm() {
  return findOnPath('fnm') ?? fromCondaForge('fnm', '1', 'fnm');
}
