import { scan } from '@pretrust/core';
import { Failure, type Outcome } from '@pretrust/core/model';
import { visible } from '@pretrust/core/text';
import { type Context, openFolder } from '@pretrust/system';
import { isOwned, launchingFiles, ownerPattern } from '../formats/code-owners.ts';
import { print } from '../terminal/terminal.ts';

/** In the order in which GitHub looks. */
const LOCATIONS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

export function codeOwnersCommand(
  context: Context,
  directory = '.',
  { owner = '@OWNER', check = false } = {},
): Outcome {
  if (!owner.includes('@')) throw new Failure('--owner takes @user, @org/team or an email address');
  const folder = openFolder(context, directory);
  const report = scan(folder);
  const location = LOCATIONS.find((name) => folder.isFile(folder.paths.join(folder.root, name)));
  const launching = launchingFiles(report);
  // Whoever can edit the list of owners can take a file off it.
  const files = launching.length > 0 ? [...launching, location ?? '.github/CODEOWNERS'] : [];
  const text = (location && folder.read(folder.paths.join(folder.root, location))?.text) ?? '';
  const lines = check
    ? files.filter((file) => !isOwned(text, file)).map((file) => `Not covered: ${visible(file)}`)
    : files.map((file) => `${ownerPattern(file)} ${owner}`);
  if (lines.length > 0) print(...lines);
  else if (check) print('Every config and script that launches has an owner.');
  if (!report.complete)
    throw new Failure('something could not be read, so the list may be short; "pretrust scan" says what', 'incomplete');
  return check && lines.length > 0 ? 'findings' : 'clean';
}
