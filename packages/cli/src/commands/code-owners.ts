import { scan } from '@pretrust/core';
import { Failure, type Outcome } from '@pretrust/core/model';
import { visible } from '@pretrust/core/text';
import { type Context, openFolder } from '@pretrust/system';
import { isOwned, launchingFiles, ownerPattern } from '../formats/code-owners.ts';
import { print } from '../terminal/terminal.ts';

/** In the order in which GitHub looks. */
const LOCATIONS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

/** Where the GitHub Action looks by default. */
const POLICY = '.github/pretrust-policy.json';

export function codeOwnersCommand(
  context: Context,
  directory = '.',
  { owner, check = false }: { owner?: string; check?: boolean } = {},
): Outcome {
  if (owner?.includes('@') === false) throw new Failure('--owner takes @user, @org/team or an email address');
  const folder = openFolder(context, directory);
  const report = scan(folder);
  const location = LOCATIONS.find((name) => folder.isFile(folder.paths.join(folder.root, name)));
  // Whoever can edit the policy can approve a launch.
  const hasPolicy = folder.isFile(folder.paths.join(folder.root, POLICY));
  const launching = [...launchingFiles(report), ...(hasPolicy ? [POLICY] : [])];
  // Whoever can edit the list of owners can take a file off it.
  const files = launching.length > 0 ? [...launching, location ?? '.github/CODEOWNERS'] : [];
  const text = (location && folder.read(folder.paths.join(folder.root, location))?.text) ?? '';
  const lines = check
    ? files.filter((file) => !isOwned(text, file, owner)).map((file) => `Not covered: ${visible(file)}`)
    : files.map((file) => `${ownerPattern(file)} ${owner ?? '@OWNER'}`);
  if (lines.length > 0) print(...lines);
  else if (check) print('Every config and script that launches has an owner.');
  if (!report.complete)
    throw new Failure('something could not be read, so the list may be short; "pretrust scan" says what', 'incomplete');
  return check && lines.length > 0 ? 'findings' : 'clean';
}
