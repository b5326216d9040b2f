import path from 'node:path';
import type { Host } from '@pretrust/core/model';

export function stateFolder({ platform, home, env }: Pick<Host, 'platform' | 'home' | 'env'>): string {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  // A relative path would lead into whichever folder is being judged.
  const absolute = (value: string | undefined): string | undefined =>
    value && paths.isAbsolute(value) ? value : undefined;
  if (env.PRETRUST_HOME && !absolute(env.PRETRUST_HOME)) throw new Error('PRETRUST_HOME must be an absolute path.');
  if (env.PRETRUST_HOME) return env.PRETRUST_HOME;
  if (platform === 'win32')
    return paths.join(absolute(env.LOCALAPPDATA) ?? paths.join(home, 'AppData', 'Local'), 'Pretrust');
  if (platform === 'darwin') return paths.join(home, 'Library', 'Application Support', 'Pretrust');
  return paths.join(absolute(env.XDG_STATE_HOME) ?? paths.join(home, '.local', 'state'), 'pretrust');
}
