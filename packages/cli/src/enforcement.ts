import { headline, type LaunchReport, type Report, VS_CODE, visible } from '@pretrust/core';
import { coverageIn, publish, type Store } from '@pretrust/system';
import { scanFolder } from './context.ts';
import { EXIT } from './exit.ts';
import { paint, print } from './terminal.ts';

/** The CLI cannot read a window's effective settings back, so it claims nothing for the editor. */
const EDITOR = 'VS Code: up to the Pretrust extension, whose status bar item says whether the block holds';

/** Says, client by client, whether each launch is kept from starting. */
function printCoverage(store: Store, { root }: Report, launches: readonly LaunchReport[]): void {
  const coverageOf = coverageIn(store, root);
  for (const launch of launches) {
    const lines = coverageOf(launch).map((coverage) =>
      coverage.blocked
        ? `${coverage.client}: ${paint('green', 'blocked')}${coverage.how ? ` (${coverage.how})` : ''}`
        : `${coverage.client}: not enforced${coverage.why ? `, because ${visible(coverage.why)}` : ''}`,
    );
    if (launch.clients.includes(VS_CODE.name))
      lines.unshift(launch.kind === 'mcp-server' ? EDITOR : 'VS Code: not enforced');
    if (launch.kind === 'git') lines.push('git: not enforced; "pretrust disarm" switches it off');
    print(paint('bold', `${headline(launch)} in ${visible(launch.file)}`), ...lines.map((line) => `  ${line}`));
  }
}

/** Carries the decisions on a folder to the editors and clients, and shows what holds for the chosen launches. */
export async function enforceDecisions(
  store: Store,
  directory: string,
  shown: (launch: LaunchReport) => boolean,
): Promise<number> {
  const report = scanFolder(directory, store);
  const failures = await publish(store, [report]);
  printCoverage(store, report, report.launches.filter(shown));
  for (const failure of failures) console.error(`pretrust: ${visible(failure)}`);
  return failures.length > 0 ? EXIT.incomplete : EXIT.clean;
}
