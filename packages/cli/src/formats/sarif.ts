import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { RULES } from '@pretrust/core';
import { type Finding, type Location, type Report, sha256 } from '@pretrust/core/model';
import {
  commandLine,
  headline,
  type LaunchChange,
  launchChanges,
  onePerCause,
  receivedText,
} from '@pretrust/core/present';
import { capitalized, clip, listOf, visible, visibleJson } from '@pretrust/core/text';
import { version } from '../../../../package.json';

/** Viewers read brackets as links and braces as placeholders. */
const message = (text: string): object => ({ text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') });

function physical({ file, line, column, endLine, endColumn }: Location): object {
  const uri = Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: 'ROOT' },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}

/** GitHub matches alerts by this key alone, together with the rule and the file. */
const fingerprints = (hash: string): object => ({ primaryLocationLineHash: `${hash}:1`, 'pretrust/v1': hash });

/** GitHub closes the alerts that an upload of the same category lacks, so each folder and each kind of scan has its own. */
function categoryOf({ root, comparedWithBase, revision }: Report): string {
  const place = path.relative('.', root).replaceAll(path.sep, '/') || path.basename(root);
  return `pretrust/${comparedWithBase ? 'changes' : 'all'}/${revision?.url ?? place}/`;
}

/** No source text goes in, since a line of a config may hold a secret. */
function result(finding: Finding): object {
  return {
    ruleId: finding.rule,
    level: finding.severity,
    message: message(`${finding.message} ${finding.remedy}`),
    locations: [physical(finding)],
    relatedLocations: finding.related.map((related) => ({ ...physical(related), message: message(related.label) })),
    partialFingerprints: fingerprints(finding.fingerprint),
  };
}

/** These are no findings, so they fail no scan. They put each change before a reviewer. */
const CHANGES = {
  new: 'Adds something that an editor or agent runs',
  changed: 'Changes something that an editor or agent runs',
  removed: 'Removes something that an editor or agent ran, which may have been a safeguard',
};

function changeResult({ change, launch }: LaunchChange): object {
  const { base, declared, resolved, file, id, digest } = launch;
  const [before, after] = [base && commandLine(base.launch.declared), commandLine(declared)];
  const sentences = [
    `${capitalized(headline(launch))} is ${change}: ${clip(after, 600)}`,
    ...(before && before !== after ? [`It was: ${clip(before, 600)}`] : []),
    ...(resolved.receives.length > 0 ? [`It receives ${clip(listOf(resolved.receives.map(receivedText)), 600)}.`] : []),
    ...(base?.files.length
      ? [`These files changed: ${clip(listOf(base.files.map((each) => visible(each.file))), 600)}.`]
      : []),
  ];
  return {
    ruleId: `${change}-launch`,
    level: 'note',
    message: message(sentences.join('\n')),
    locations: [physical(change === 'removed' ? { file, line: 1, column: 1, endLine: 1, endColumn: 1 } : launch)],
    partialFingerprints: fingerprints(sha256(JSON.stringify([change, id, digest])).slice(0, 32)),
  };
}

export function asSarif(reports: readonly Report[]): string {
  const rules = RULES.map(({ id, title, reason, remedy, severity }) => ({
    id,
    shortDescription: { text: title },
    fullDescription: message(reason),
    help: message(remedy),
    defaultConfiguration: { level: severity },
  }));
  const changeRules = Object.entries(CHANGES).map(([change, text]) => ({
    id: `${change}-launch`,
    shortDescription: { text },
    defaultConfiguration: { level: 'note' },
  }));
  const runs = reports.map((report) => ({
    tool: {
      driver: { name: 'Pretrust', version, rules: report.comparedWithBase ? [...rules, ...changeRules] : rules },
    },
    automationDetails: { id: categoryOf(report) },
    originalUriBaseIds: { ROOT: { uri: pathToFileURL(report.root + path.sep).href } },
    columnKind: 'utf16CodeUnits',
    invocations: [{ executionSuccessful: report.complete }],
    results: [
      // GitHub ignores `suppressions`, so what has been accepted is left out.
      ...onePerCause(report.findings, true)
        .filter(({ accepted }) => !accepted)
        .map(result),
      ...(report.comparedWithBase
        ? launchChanges(report)
            .filter(({ change, launch }) => !launch.isListed && (change === 'removed' || launch.decision !== 'allowed'))
            .map(changeResult)
        : []),
    ],
  }));
  return visibleJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs });
}
