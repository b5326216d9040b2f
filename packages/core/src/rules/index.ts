import { agentHook } from './agent-hook.ts';
import { approveEverything } from './approve-everything.ts';
import { archiveEntry } from './archive-entry.ts';
import { asksForSecrets } from './asks-for-secrets.ts';
import { broadAccess } from './broad-access.ts';
import { changed } from './changed.ts';
import { changesSetUp } from './changes-set-up.ts';
import { clientRejects } from './client-rejects.ts';
import { readsCredentialFile } from './credential-file.ts';
import { credentialToHost } from './credential-to-host.ts';
import { damagedDecision } from './damaged-decision.ts';
import { decodeAndRun } from './decode-and-run.ts';
import { disguisedScript } from './disguised-script.ts';
import { downloadAndRun } from './download-and-run.ts';
import { expiredException } from './expired-exception.ts';
import { gitProgram } from './git-program.ts';
import { hiddenCharacters } from './hidden-characters.ts';
import { hiddenInstructions } from './hidden-instructions.ts';
import { hidesFromUser } from './hides-from-user.ts';
import { hookManager } from './hook-manager.ts';
import { inlineCode } from './inline-code.ts';
import { literalCredential } from './literal-credential.ts';
import { loaderVariable } from './loader-variable.ts';
import { lookalikeHost } from './lookalike-host.ts';
import { maliciousPackage } from './malicious-package.ts';
import { mcpAutostart } from './mcp-autostart.ts';
import { missingScript } from './missing-script.ts';
import { networkShare } from './network-share.ts';
import { newCredential } from './new-credential.ts';
import { obfuscatedScript } from './obfuscated-script.ts';
import { overridesInstructions } from './overrides-instructions.ts';
import { plainHttp } from './plain-http.ts';
import { plantedProgram } from './planted-program.ts';
import { policy } from './policy.ts';
import { preApprovedTools } from './pre-approved-tools.ts';
import { privilegedContainer } from './privileged-container.ts';
import { protectionRemoved } from './protection-removed.ts';
import { redirect } from './redirect.ts';
import { repoScript } from './repo-script.ts';
import { reverseShell } from './reverse-shell.ts';
import type { Rule } from './rule.ts';
import { runsUnasked } from './runs-unasked.ts';
import { selfApproval } from './self-approval.ts';
import { sendsPrompts } from './sends-prompts.ts';
import { shellWrapper } from './shell-wrapper.ts';
import { startsOnOpen } from './starts-on-open.ts';
import { steersOtherTool } from './steers-other-tool.ts';
import { symlinkedConfig } from './symlinked-config.ts';
import { toolChanged } from './tool-changed.ts';
import { toolNameTaken } from './tool-name-taken.ts';
import { unknownEffect } from './unknown-effect.ts';
import { unpinnedPackage } from './unpinned-package.ts';
import { unreadable } from './unreadable.ts';
import { unverifiedRelease } from './unverified-release.ts';
import { voidsBlockList } from './voids-block-list.ts';

export const RULES: readonly Rule[] = [
  downloadAndRun,
  decodeAndRun,
  disguisedScript,
  reverseShell,
  maliciousPackage,
  readsCredentialFile,
  credentialToHost,
  gitProgram,
  hiddenCharacters,
  hiddenInstructions,
  asksForSecrets,
  voidsBlockList,
  policy,
  changed,
  unreadable,
  damagedDecision,
  literalCredential,
  selfApproval,
  approveEverything,
  protectionRemoved,
  newCredential,
  mcpAutostart,
  loaderVariable,
  redirect,
  privilegedContainer,
  broadAccess,
  changesSetUp,
  sendsPrompts,
  lookalikeHost,
  plainHttp,
  networkShare,
  unverifiedRelease,
  obfuscatedScript,
  inlineCode,
  startsOnOpen,
  plantedProgram,
  steersOtherTool,
  hidesFromUser,
  runsUnasked,
  overridesInstructions,
  toolNameTaken,
  toolChanged,
  unpinnedPackage,
  repoScript,
  missingScript,
  unknownEffect,
  shellWrapper,
  preApprovedTools,
  agentHook,
  hookManager,
  expiredException,
  clientRejects,
  symlinkedConfig,
  archiveEntry,
];
