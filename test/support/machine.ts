import fs from 'node:fs';
import path from 'node:path';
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
