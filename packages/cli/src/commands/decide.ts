// allow, deny and revoke.

import path from 'node:path';
import type { DecisionRecord } from '@pretrust/core';
import { commitOf, declare, followedIn, homeFolder, identify, repositoryAround } from '@pretrust/core';
import {
  everySubject,
  Failure,
  isLockedByPolicy,
  type LaunchReport,
  type Outcome,
  type Report,
  type SettingReport,
  type SubjectReport,
  unique,
} from '@pretrust/core/model';
import { questionsAbout } from '@pretrust/core/present';
import { brief, listOf, quoted, visible } from '@pretrust/core/text';
import { ownConfigs } from '@pretrust/enforcement';
import { COMMAND_LINE_FILE } from '@pretrust/proxy';
import { type Context, openFolder, scanFolder } from '@pretrust/system';
import { enforceDecisions } from '../terminal/enforcement.ts';
import { print } from '../terminal/terminal.ts';
import { revokePackage } from './decisions.ts';

/**
 * The decisions on launches that a scan does not find: those of this folder on another branch, and those that were given
 * for the relay, to servers in the user's own configs and to bare commands.
 */
function unlistedDecisions(context: Context, name: string): DecisionRecord[] {
  const home = homeFolder(context.host);
  const { launches } = declare(home, ownConfigs(context, home));
  const own = new Set(launches.map((launch) => identify(home, launch).decisionKey));
  const { realRoot } = openFolder(context, '.');
  return context.store.decisions.all().filter(({ name: known, place, project }) => {
    if (project === realRoot && (known === name || place === path.join(realRoot, name))) return true;
    return known === name && (own.has(place) || place.includes(`${COMMAND_LINE_FILE}#`));
  });
}

function named(report: Report, name: string, mayBeNone = false): (LaunchReport | SettingReport)[] {
  const matches = everySubject(report).filter((subject) => subject.name === name || subject.id === name);
  if (matches.length === 0 && !mayBeNone)
    throw new Failure(`nothing in this folder is named ${quoted(name)}; "pretrust scan" lists what it declares`);
  return matches;
}

function finish(context: Context, verb: string, subjects: readonly SubjectReport[]): Promise<Outcome> {
  print(...subjects.map(({ id }) => `${verb} ${visible(id)}`));
  const keys = subjects.map(({ decisionKey }) => decisionKey);
  return enforceDecisions(context, '.', (launch) => launch.decision === 'denied' && keys.includes(launch.decisionKey));
}

/** The same launch in the files of other clients, where it has the same variables, directory, files and alarms. */
function twinsOf(report: Report, launch: LaunchReport): LaunchReport[] {
  const alarms = ({ id }: LaunchReport): string[] =>
    report.findings.flatMap(({ subject, alarm, rule }) => (subject === id && alarm ? rule : []));
  // Nobody has seen the other's command, so only the path of a bound file may be spelled in another way.
  const spelling = ({ files, directory }: LaunchReport, cwd: string, word = ''): string => {
    const file = path.relative(path.resolve(report.root, directory), path.resolve(cwd, word)).replaceAll(path.sep, '/');
    return Object.hasOwn(files, file) ? `./${file}` : word.replace(cwd, '.');
  };
  const likeness = (each: LaunchReport): string =>
    JSON.stringify([
      unique(
        each.resolutions.map(({ command, args = [], cwd, receives }) =>
          JSON.stringify([[command, ...args].map((word) => spelling(each, cwd, word)), cwd, receives]),
        ),
      ),
      each.files,
      alarms(each),
      each.advisories,
    ]);
  const hidesDifference = ({ resolutions }: LaunchReport): boolean =>
    resolutions.some(({ command, args = [], url }) => [command, ...args, url].some((word) => word?.includes('****')));
  const [question] = questionsAbout(report, [launch]);
  return (
    question?.launches.filter(
      (each) =>
        each.digest !== launch.digest &&
        !each.cutShort &&
        !hidesDifference(each) &&
        !isLockedByPolicy(each) &&
        likeness(each) === likeness(launch),
    ) ?? []
  );
}

function following(context: Context, subject: SubjectReport, ref: string): SubjectReport {
  const folder = openFolder(context, '.');
  const repository = repositoryAround(folder, folder.paths.resolve(folder.root, subject.directory));
  const followable = repository && followedIn(folder, repository, ref.replace(/^(refs\/)?remotes\//, ''));
  if (!repository) throw new Failure('--follow needs a git clone, and this folder is none');
  if (!followable)
    throw new Failure(
      `${quoted(ref)} is not a branch of one of this clone's remotes, such as origin/main; it may have to be fetched first`,
    );
  return { ...subject, checkout: { commit: commitOf(folder, repository), ...subject.checkout, followable } };
}

export async function allowCommand(
  context: Context,
  name: string,
  { digest, whileEditing, follow }: { digest: string; whileEditing?: boolean; follow?: string },
): Promise<Outcome> {
  const report = scanFolder(context, '.');
  const matches = named(report, name).filter((subject) => subject.digest === digest);
  if (matches.length === 0)
    throw new Failure(
      `${quoted(name)} does not have that digest now, so nothing was allowed; review it again`,
      'findings',
    );
  const twins = matches.flatMap((match) =>
    match.kind === 'setting' || match.name !== name ? [] : twinsOf(report, match),
  );
  const subjects = unique([...matches, ...twins]).map((subject) =>
    follow === undefined ? subject : following(context, subject, follow),
  );
  await context.store.decide(
    subjects,
    follow !== undefined ? 'allowed and following' : whileEditing ? 'allowed while editing' : 'allowed',
  );
  // A digest that was reviewed before an advisory appeared is still the same.
  const despite = unique(subjects.flatMap((subject) => ('advisories' in subject ? subject.advisories : [])));
  if (despite.length > 0)
    console.error(
      `pretrust: ${quoted(name)} is now allowed although ${brief(listOf(despite))} lists a package of it as malicious. "pretrust revoke" takes that back.`,
    );
  return finish(context, 'Allowed', subjects);
}

export async function denyCommand(context: Context, name: string): Promise<Outcome> {
  const subjects = named(scanFolder(context, '.'), name);
  await context.store.decide(subjects, 'denied');
  return finish(context, 'Refused', subjects);
}

export async function revokeCommand(
  context: Context,
  name: string | undefined,
  flags: { package?: string; everywhere?: boolean },
): Promise<Outcome> {
  if (flags.package !== undefined && name === undefined)
    return revokePackage(context, flags.package, flags.everywhere === true);
  if (name === undefined || flags.package !== undefined || flags.everywhere)
    throw new Failure('give either a name, or --package with or without --everywhere');
  const own = unlistedDecisions(context, name);
  const subjects = named(scanFolder(context, '.'), name, own.length > 0);
  const { realRoot } = openFolder(context, '.');
  const unlisted = own.filter(({ project }) => subjects.length === 0 || project === realRoot);
  const keys = unique([...subjects.map(({ decisionKey }) => decisionKey), ...unlisted.map(({ place }) => place)]);
  const wasDecided = keys.some(context.snapshot.recordFor);
  for (const key of keys) context.store.revoke(key);
  if (subjects.length > 0)
    return finish(context, wasDecided ? 'Forgot the decision on' : 'There was no decision on', subjects);
  print(...own.map(({ place }) => `Forgot the decision on ${visible(place)}`));
  return enforceDecisions(context, '.', () => false);
}
