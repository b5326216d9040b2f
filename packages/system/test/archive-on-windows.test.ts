import { afterAll, expect, test, vi } from 'vitest';
import { scan } from '../../core/src/index.ts';
import { Folder } from '../../core/src/model/index.ts';
import { hostOf } from '../../core/test/support.ts';
import { Unpacked } from '../src/archive/unpacked.ts';

// Test files share their modules, so this one loads its own and leaves none behind.
vi.hoisted(() => vi.resetModules());
afterAll(() => {
  vi.doUnmock('node:path');
  vi.resetModules();
});
vi.mock('node:path', async (original) => {
  const { win32 } = await original();
  return { default: win32 };
});

function scanWithLinkTo(target) {
  const root = 'C:\\downloads\\a.zip';
  const disk = hostOf({}, { platform: 'win32', root });
  const stat = vi.spyOn(disk, 'stat');
  const unpacked = new Unpacked(root, disk);
  const content = () => Buffer.from(target);
  unpacked.add({ name: '.mcp.json', type: 'symlink', size: target.length, executable: false, content });
  const { complete } = scan(new Folder(unpacked.folder.host(), root));
  return { complete, asked: stat.mock.calls.flat().some((file) => file.includes('example.invalid')) };
}

test.each(['\\\\example.invalid\\share\\a.json', '//example.invalid/share/a.json'])(
  "on Windows, an archive's link to %s is reported and not followed",
  (target) => expect(scanWithLinkTo(target)).toEqual({ complete: false, asked: false }),
);

test('the control: a link to a local place is followed', () =>
  expect(scanWithLinkTo('../example.invalid/a.json')).toEqual({ complete: true, asked: true }));
