// Places whose programs run only after a separate, ordinary step. They are judged like any launch, and need no decision.
import type { Tool } from '../clients/shared/client.ts';
import { agentMachines } from './agent-machines.ts';
import { buildConfigs } from './build-configs.ts';
import { cargo } from './cargo.ts';
import { devContainers } from './dev-container.ts';
import { devbox } from './devbox.ts';
import { direnv } from './direnv.ts';
import { dockerSandboxes } from './docker-sandboxes.ts';
import { editorTools } from './editor-tools.ts';
import { evaluatedConfigs } from './evaluated-configs.ts';
import { hookManagers } from './hook-managers.ts';
import { installScripts } from './install-scripts.ts';
import { instructionFiles } from './instruction-files.ts';
import { mise } from './mise.ts';
import { nix } from './nix.ts';
import { nodeGyp } from './node-gyp.ts';
import { otherEditors } from './other-editors.ts';
import { otherInstallers } from './other-installers.ts';
import { packageManagerConfigs } from './package-manager-configs.ts';
import { plantedPrograms } from './planted-programs.ts';
import { pluginTrees } from './plugins.ts';
import { previewServers } from './preview-servers.ts';
import { skillScripts } from './skill-scripts.ts';
import { unknownClients } from './unknown-clients.ts';
import { worktreeSetUps } from './worktree-set-ups.ts';

/** What an install runs. One package manager's script can start another. */
export const INSTALLERS: readonly Tool[] = [installScripts, nodeGyp, ...otherInstallers, ...packageManagerConfigs];

export const LISTED_TOOLS: readonly Tool[] = [
  ...INSTALLERS,
  ...hookManagers,
  direnv,
  mise,
  devbox,
  nix,
  ...agentMachines,
  devContainers,
  dockerSandboxes,
  ...worktreeSetUps,
  previewServers,
  editorTools,
  cargo,
  evaluatedConfigs,
  buildConfigs,
  ...otherEditors,
  ...pluginTrees,
  skillScripts,
  instructionFiles,
  plantedPrograms,
  unknownClients,
];
