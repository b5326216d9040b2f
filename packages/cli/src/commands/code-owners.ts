import { isOwned, launchingFiles, ownerPattern, scan, visible } from '@pretrust/core';
import { openFolder } from '../context.ts';
import { EXIT, Failure } from '../exit.ts';
import { print } from '../terminal.ts';

/** In the order in which GitHub looks. */
const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

export function codeOwnersCommand(directory = '.', { owner = '@OWNER', check = false } = {}): number {
  if (!owner.includes('@')) throw new Failure('--owner takes @user, @org/team or an email address');
  const folder = openFolder(directory);
  const report = scan(folder);
  const place = PLACES.find((name) => folder.isFile(folder.paths.join(folder.root, name)));
  const launching = launchingFiles(report);
  // Whoever can edit the list of owners can take a file off it.
  const files = launching.length > 0 ? [...launching, place ?? '.github/CODEOWNERS'] : [];
  const text = (place && folder.read(folder.paths.join(folder.root, place))?.text) ?? '';
  const lines = check
    ? files.filter((file) => !isOwned(text, file)).map((file) => `Not covered: ${visible(file)}`)
    : files.map((file) => `${ownerPattern(file)} ${owner}`);
  if (lines.length > 0) print(...lines);
  else if (check) print('Every config and script that launches has an owner.');
  if (!report.complete)
    throw new Failure(
      'something could not be read, so the list may be short; "pretrust scan" says what',
      EXIT.incomplete,
    );
  return check && lines.length > 0 ? EXIT.findings : EXIT.clean;
}
