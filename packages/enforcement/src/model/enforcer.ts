import { type LaunchReport, memoize, messageOf, type Report } from '@pretrust/core/model';

/** `unknown` is for a target that this process cannot read back. */
export interface BlockStatus {
  readonly target: string;
  readonly state: 'blocked' | 'not enforced' | 'unknown';
  /** How far a block reaches, as in "by name", why there is none, or why it cannot be lifted. */
  readonly detail?: string | undefined;
}

export interface UndoStep {
  readonly file: string;
  readonly run: () => Promise<void> | void;
  /** The file holds nothing of Pretrust's, so only the store changes. */
  readonly isUnedited?: boolean;
}

/** Keeps one target (VS Code, an agent client or git) from starting the launches that are not allowed. */
export interface Enforcer<Plan = unknown> {
  /** The target's name, as in a launch's `clients`. */
  readonly target: string;
  /** The only kind of launch that it can stop, where a target has several enforcers. */
  readonly kind?: LaunchReport['kind'];
  /** Works out what these folders need. It writes nothing. */
  plan(reports: readonly Report[]): Plan;
  apply(plan: Plan): Promise<void>;
  /** Reads what the target would read now, and gives the status of any launch in the report on `root`. */
  readBack(root: string): (launch: LaunchReport) => BlockStatus;
  /** The steps that take this enforcer's edits back, one for each file. */
  undo(): UndoStep[];
}

/** The one answer to "is it blocked?": a launch's status in each target that would start it. */
export function blockStatuses(enforcers: readonly Enforcer[], root: string): (launch: LaunchReport) => BlockStatus[] {
  const readBack = memoize((enforcer: Enforcer) => enforcer.readBack(root));
  const detail = 'Pretrust cannot write a block for that in this client';
  return (launch) =>
    launch.clients.map((target) => {
      const statuses = enforcers
        .filter((each) => each.target === target && (each.kind ?? launch.kind) === launch.kind)
        .map((each) => readBack(each)(launch));
      return (
        statuses.find(({ state }) => state === 'blocked') ?? statuses[0] ?? { target, state: 'not enforced', detail }
      );
    });
}

/** One enforcer that fails does not stop the rest. Gives what went wrong, by target. */
export async function enforce(
  enforcers: readonly Enforcer[],
  reports: readonly Report[],
): Promise<Map<string, string>> {
  const failures = new Map<string, string>();
  for (const enforcer of enforcers) {
    try {
      await enforcer.apply(enforcer.plan(reports));
    } catch (error) {
      failures.set(enforcer.target, messageOf(error));
    }
  }
  return failures;
}
