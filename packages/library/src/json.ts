// The JSON report is a contract, so its fields are listed here by hand and not taken from the core's types.

import { packageOfText, packageUrl } from '@pretrust/core';
import {
  byLocation,
  everyLaunch,
  type LaunchReport,
  type OfferReport,
  type Report,
  type ServerIdentity,
  type SubjectReport,
} from '@pretrust/core/model';
import { type DistinctFinding, definitionDiff, notCheckedIn, onePerCause } from '@pretrust/core/present';
import type * as Public from './report.ts';

/** The core's lists are read-only, and a caller owns the report that it is given. */
type View<T> = { readonly [Key in keyof T]: View<T[Key]> };

export const packageUrls = (texts: readonly string[]): string[] =>
  texts.flatMap((text) => packageOfText(text) ?? []).map(packageUrl);

function subject({
  id,
  name,
  file,
  line,
  column,
  clients,
  digest,
  definitionDigest,
  decision,
  policy,
  sinceBase,
}: SubjectReport): View<Public.Subject> {
  return {
    id,
    name,
    file,
    line,
    column,
    clients,
    digest,
    definitionDigest,
    decision,
    policy: policy && { verdict: policy.verdict, enforced: policy.enforced, comment: policy.comment },
    sinceBase,
  };
}

function launch(report: LaunchReport): View<Public.Launch> {
  const { kind, trigger, when, declared, resolved, resolutions, files, notCovered, changes, base, whileEditing } =
    report;
  const changed = changes && { files: changes.files, definition: definitionDiff(report), from: changes.from };
  return {
    kind,
    ...subject(report),
    listed: report.isListed,
    trigger,
    when,
    declared,
    resolved,
    resolutions,
    packages: packageUrls(report.packages),
    advisories: report.advisories,
    files: Object.keys(files),
    enclosed: report.enclosed,
    notCovered,
    changed,
    base: base && {
      declared: base.launch.declared,
      digest: base.launch.digest,
      changedFiles: base.files.map(({ file }) => file),
    },
    whileEditing,
    follows: report.follows,
  };
}

function finding(found: DistinctFinding): View<Public.Finding> {
  const { rule, severity, message, remedy, file, line, column, endLine, endColumn, accepted, related } = found;
  return {
    rule,
    severity,
    message,
    remedy,
    file,
    line,
    column,
    endLine,
    endColumn,
    subject: found.subject,
    alsoAbout: found.alsoAbout,
    fingerprint: found.fingerprint,
    accepted,
    related,
  };
}

function offer({
  id,
  kind,
  name,
  description,
  digest,
  definition,
  state,
  diff,
  flags,
  flagged,
}: OfferReport): View<Public.Offer> {
  return { id, kind, name, description, digest, definition, state, diff, flags, flagged };
}

const identity = ({ directory, name, program }: ServerIdentity): ServerIdentity => ({ directory, name, program });

export function jsonOf({
  root,
  complete,
  launches,
  settings,
  findings,
  muted,
  inspection,
  folded,
  removed,
  throughSource,
  revision,
  advisoryLists = [],
  unchecked = [],
}: Report): View<Public.Report> {
  return {
    version: 1,
    root,
    revision,
    complete,
    notChecked: notCheckedIn({ inspection, unchecked }),
    unchecked,
    advisoryLists,
    server: inspection?.server && identity(inspection.server),
    offers: inspection?.offers.map(offer),
    launches: everyLaunch({ launches, folded }).toSorted(byLocation).map(launch),
    removed: removed?.map(launch),
    throughSource: throughSource?.map(launch),
    settings: settings.map(subject),
    findings: [
      ...onePerCause(findings).map(finding),
      ...(folded?.findings ?? []).map((note) => ({ ...finding(note), folded: true })),
    ],
    muted,
  };
}
