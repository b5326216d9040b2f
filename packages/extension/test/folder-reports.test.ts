import { expect, test } from 'vitest';
import { scanFolder } from '../../system/src/index.ts';
import { FolderReports } from '../src/reports/folder-reports.ts';
import { computer, declaring, script } from './support.ts';

function reportsFrom(server) {
  const { context, folder } = computer();
  const root = folder('app', declaring({ docs: script('docs') }));
  const reports = new FolderReports(
    context,
    () => [{ root, key: root }],
    () => server(root, reports),
  );
  return reports.refresh().then(() => reports.all);
}

test('the extension does not scan a folder that the language server reports on', async () => {
  const server = async (key, reports) => {
    reports.received({ key, launches: [] });
    return [key];
  };
  expect(await reportsFrom(server)).toMatchObject([{ launches: [] }]);
});

test.each([
  ['has crashed', () => Promise.reject(new Error('gone'))],
  ['hangs', () => new Promise(() => undefined)],
])('it reads the top of the folder itself when the server %s', async (_, server) => {
  expect(await reportsFrom(server)).toMatchObject([{ walked: false, launches: [{ name: 'docs' }] }]);
});

test('it then still knows the subfolders that the server had found', async () => {
  const { context, folder } = computer();
  const root = folder('app', { 'sub/.mcp.json': { mcpServers: { below: script('below') } } });
  const reports = new FolderReports(
    context,
    () => [{ root, key: root }],
    () => Promise.reject(new Error('gone')),
  );
  reports.received({ ...scanFolder(context, root), key: root, walked: true });
  await reports.refresh();
  expect(reports.all).toMatchObject([{ walked: false, launches: [{ name: 'below' }] }]);
});
