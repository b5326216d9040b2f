import { DecisionRecord, fileOfKey, standingOf } from '@pretrust/core';
import type { Outcome } from '@pretrust/core/model';
import { brief, count, listOf, visible, visibleJson } from '@pretrust/core/text';
import { type Context, type LogEntry, openFolder, scanFolder, shownPath } from '@pretrust/system';
import { table } from '../terminal/table.ts';
import { print } from '../terminal/terminal.ts';

function changeIn({ reason, files = [], fileCount = 0, from = [] }: LogEntry): string {
  if (reason !== undefined) return visible(reason);
  const named = files.slice(0, fileCount > 3 ? 2 : 3).map(brief);
  return `${listOf(fileCount > 3 ? [...named, count(fileCount - 2, 'more file')] : named)}, from ${visible(listOf(from))}`;
}

export function logCommand(context: Context, { format }: { format: 'text' | 'json' }): Outcome {
  // A scan writes nothing, so what it has carried in this folder is not in the log yet.
  const here = openFolder(context, '.');
  const isFollowedHere = (record: DecisionRecord): boolean =>
    standingOf(record) !== undefined && here.owns(fileOfKey(record.place));
  if (!here.holdsHome(here.boundary) && context.store.decisions.all().some(isFollowedHere))
    scanFolder(context, here.boundary);

  const entries = context.store.log.entries();
  const rows = entries.map((entry) => [
    entry.time.replace(/T(.{5}).*/, ' $1'),
    entry.event,
    brief(entry.name),
    shownPath(entry.folder),
    changeIn(entry),
  ]);
  if (format === 'json')
    print(visibleJson({ version: 1, entries: entries.map(({ version: _version, ...entry }) => entry) }));
  else
    print(
      ...(rows.length > 0
        ? table([['Time (UTC)', 'Event', 'Name', 'Folder', 'Cause'], ...rows])
        : ['Nothing has been logged.']),
    );
  return 'clean';
}
