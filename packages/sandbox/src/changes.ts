// What a command has done to the folder's launches, from a scan before it and one after.

import { everySubject, type Report, type SubjectReport } from '@pretrust/core/model';

export interface Changes {
  readonly after: Report;
  readonly differing: readonly { readonly subject: SubjectReport; readonly isNew: boolean }[];
  /** The decision keys of all that may differ. One that is gone, or cannot be read, may come back with what the command wrote. */
  readonly keys: readonly string[];
}

export function changesBetween(before: Report, after: Report): Changes {
  const digests = new Map(everySubject(before).map(({ id, digest }) => [id, digest]));
  const isSame = ({ id, digest }: SubjectReport): boolean => digests.get(id) === digest;
  const settled = new Set(everySubject(after).flatMap((each) => (isSame(each) && !each.cutShort ? each.id : [])));
  return {
    after,
    differing: everySubject(after).flatMap((subject) =>
      isSame(subject) ? [] : { subject, isNew: !digests.has(subject.id) },
    ),
    keys: [before, after].flatMap(everySubject).flatMap(({ id, decisionKey }) => (settled.has(id) ? [] : decisionKey)),
  };
}
