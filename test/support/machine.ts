import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { write } from './files.ts';

/**
 * A command prefix under which these files lie in /etc, owned by root, for that command alone.
 * `etc` is where they really are, for changing them while it runs.
 */
export function withEtc(directory, files) {
  const etc = write(path.join(directory, 'etc'), files);
  for (const entry of ['.', ...fs.readdirSync(etc, { recursive: true })]) fs.chmodSync(path.join(etc, entry), 0o755);
  // The overlay only supplies mount points. Binding the real folders over them keeps later changes visible.
  const script = `mount -t overlay overlay -o "lowerdir=$0:/etc" /etc && for d in "$0"/*; do mount --bind "$d" "/etc/\${d##*/}" || exit; done && exec "$@"`;
  return { etc, prefix: ['unshare', '--map-root-user', '--mount', 'sh', '-c', script, etc] };
}

const SPOIL = {
  full: 'mount -t tmpfs -o size=1m disk "$0" && cp -R . "$0" && { cat /dev/zero > "$0/filler" 2> /dev/null || true; }',
  'read-only': 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"',
};

/** A command prefix under which this directory keeps its files and is really `full` or `read-only`, even for root. */
export async function withSpoiledDisk(directory, how) {
  fs.mkdirSync(directory, { recursive: true });
  const script = `${SPOIL[how]} && echo ready && exec cat`;
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, directory], { cwd: directory });
  onTestFinished(() => holder.kill());
  const [said] = await Promise.race([once(holder.stdout, 'data'), once(holder.stderr, 'data')]);
  expect(String(said)).toBe('ready\n');
  return ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
}
