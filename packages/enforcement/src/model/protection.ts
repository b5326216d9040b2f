/** Whether an agent or an editor, started as the user would start it, obeys the decisions. */
export interface Protection {
  readonly name: string;
  readonly protected: boolean;
  /** Completes "because". It holds nothing of any folder's, so it can be collected. */
  readonly reason: string;
  /** A sentence, for one that is not protected. */
  readonly fix?: string | undefined;
}
