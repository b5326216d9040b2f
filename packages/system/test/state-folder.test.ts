import { expect, test } from 'vitest';
import { stateFolder } from '../src/index.ts';

const HOMES = { linux: '/home/me', darwin: '/Users/me', win32: 'C:\\Users\\me' };
const on = (platform, env) => stateFolder({ platform, home: HOMES[platform], env });

test.each([
  ['linux', {}, '/home/me/.local/state/pretrust'],
  ['linux', { XDG_STATE_HOME: '/state' }, '/state/pretrust'],
  ['linux', { XDG_STATE_HOME: 'state' }, '/home/me/.local/state/pretrust'],
  ['darwin', { XDG_STATE_HOME: '/state' }, '/Users/me/Library/Application Support/Pretrust'],
  ['darwin', { PRETRUST_HOME: '/own' }, '/own'],
  ['win32', {}, 'C:\\Users\\me\\AppData\\Local\\Pretrust'],
  ['win32', { LOCALAPPDATA: 'D:\\Local' }, 'D:\\Local\\Pretrust'],
  ['win32', { LOCALAPPDATA: 'Local' }, 'C:\\Users\\me\\AppData\\Local\\Pretrust'],
  ['win32', { PRETRUST_HOME: '\\\\server\\share\\own' }, '\\\\server\\share\\own'],
])('on %s with %j it is %s', (platform, env, expected) => expect(on(platform, env)).toBe(expected));

test.each([
  ['linux', 'own'],
  ['linux', 'C:\\own'],
  ['win32', 'C:own'],
])('on %s, %s would lead into the folder that is judged', (platform, PRETRUST_HOME) => {
  expect(() => on(platform, { PRETRUST_HOME })).toThrow('must be an absolute path');
});
