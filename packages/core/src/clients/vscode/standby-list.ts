// The allow list that stands while no window is open, so that a server which arrives meanwhile cannot start as one loads.

import { uniqueBy } from '../../model/collections.ts';
import { removeMembers, setMember } from '../../syntax/json-edit.ts';
import { settingsRoot } from '../../syntax/settings-file.ts';
import { type DenyEntry, entryKey } from './deny-entry.ts';
import { ALLOW_LIST, listNamed, type Managed } from './server-lists.ts';

/** Its record is a copy of the list as it was written. */
export const STANDBY: Managed = { list: ALLOW_LIST, owned: 'pretrust.ownedStandby' };

/** A list that is there already, the user's or strict mode's, is left as it is. */
export function withStandby(file: string, text: string, allowed: readonly DenyEntry[]): string {
  const root = settingsRoot(file, withoutStandby(file, text));
  if (listNamed(root, ALLOW_LIST)) return root.source.text;
  const entries = uniqueBy(allowed, entryKey);
  return setMember(settingsRoot(file, setMember(root, ALLOW_LIST, entries)), STANDBY.owned, { version: 1, entries });
}

/** A list that the user has edited is theirs from then on. */
export function withoutStandby(file: string, text: string): string {
  if (!text.includes(STANDBY.owned)) return text;
  const root = settingsRoot(file, text);
  const [list, owned] = [root.get(ALLOW_LIST), root.get(STANDBY.owned)];
  const isAsWritten = list.exists && JSON.stringify(list.toJson()) === JSON.stringify(owned.get('entries').toJson());
  return owned.exists ? removeMembers(root, isAsWritten ? [list, owned] : [owned]) : text;
}
