import { enforced } from '@pretrust/core';
import type { Outcome } from '@pretrust/core/model';
import { listOf } from '@pretrust/core/text';
import { agentProtections } from '@pretrust/enforcement';
import { type Context, scanFolder, shownPath } from '@pretrust/system';
import { machineFor } from '../formats/machine.ts';
import { verdictLines } from '../formats/overview.ts';
import { print } from '../terminal/terminal.ts';
import { protectionLine } from './doctor.ts';

export async function statusCommand(context: Context, directory = '.'): Promise<Outcome> {
  const report = scanFolder(context, directory);
  const agents = await agentProtections(context, 'this shell');
  const guarded = agents.flatMap((agent) => (agent.protected ? agent.name : []));
  const policies = enforced(context.snapshot.policies).flatMap(({ files }) => files.map(shownPath));
  print(
    ...verdictLines(report, machineFor(context)(report)),
    ...(guarded.length > 0 ? [`Guarded in this shell: ${listOf(guarded)}.`] : []),
    ...agents.filter((agent) => !agent.protected).map(protectionLine),
    ...(policies.length > 0 ? [`Policy: ${listOf(policies)}.`] : []),
  );
  return report.complete ? 'clean' : 'incomplete';
}
