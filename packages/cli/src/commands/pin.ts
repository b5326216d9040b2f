import { everyLaunch, Failure, type Outcome } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import { type Context, pinLaunches, scanFolder } from '@pretrust/system';
import { print } from '../terminal/terminal.ts';

export async function pinCommand(
  context: Context,
  name: string,
  { allowRegistry }: { allowRegistry?: string[] },
): Promise<Outcome> {
  const report = scanFolder(context, '.');
  const { complete } = report;
  const named = everyLaunch(report).filter((each) => each.name === name || each.id === name);
  const unread = 'Part of this folder could not be read, and may declare it. "pretrust scan" says which.';
  if (named.length === 0) {
    const none = `nothing in this folder is named ${quoted(name)}`;
    throw complete
      ? new Failure(`${none}; "pretrust scan" lists what it declares`)
      : new Failure(`${none}. ${unread}`, 'incomplete');
  }
  const { changed, left } = await pinLaunches(context, '.', named, allowRegistry);
  print(...changed, ...left, ...(complete ? [] : [unread]), verdict(name, changed.length > 0, left.length > 0));
  if (!complete) return 'incomplete';
  return left.length > 0 ? 'findings' : 'clean';
}

function verdict(name: string, hasChanged: boolean, hasLeft: boolean): string {
  if (hasChanged) return `${quoted(name)} has changed, so it must be reviewed again: pretrust review --all`;
  return hasLeft
    ? 'Nothing was changed.'
    : `${quoted(name)} runs no unpinned package or image, so nothing was changed.`;
}
