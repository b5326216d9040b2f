export { type CommandPlan, type Grants, planCommand } from './command.ts';
export { planMounts } from './confine/mounts.ts';
export { hostGrant, isHost } from './confine/network.ts';
export { leadsThroughProject, superprojectOf, workTreeAround } from './confine/ownership.ts';
export { missingForSandbox } from './confine/programs.ts';
export { heldInterruption, runAttached } from './confine/terminal.ts';
export { isAgentWithLogin } from './equip/logins.ts';
export { type SandboxOptions, sandboxed } from './server.ts';
export { Session } from './session.ts';
