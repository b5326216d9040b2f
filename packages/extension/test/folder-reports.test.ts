import { expect, test } from 'vitest';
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
