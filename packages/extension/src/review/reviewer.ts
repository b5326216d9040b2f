// Decides what to bring up and how loudly: a modal when a folder opens, a notification while it is in use.
import {
  brief,
  clip,
  count,
  headline,
  isAtLeast,
  isLocked,
  isUndecided,
  type LaunchReport,
  listOf,
  type Question,
  type Severity,
} from '@pretrust/core';
import { isInstalled } from '@pretrust/system';
import * as vscode from 'vscode';
import { coalesced } from '../coalesced.ts';
import type { Gate, GateState } from '../gate/gate.ts';
import { userValue } from '../gate/user-settings.ts';
import { notify, reporting } from '../notify.ts';
import type { Survey } from '../survey.ts';
import type { Details } from './details.ts';
import type { Dialogue } from './dialogue.ts';
import type { Notices } from './notices.ts';

const isServer = ({ kind }: LaunchReport): boolean => kind === 'mcp-server';
const reaches = ({ findings }: Question, level: Severity): boolean =>
  findings.some(({ severity, accepted }) => !accepted && isAtLeast(severity, level));

/** A policy's "no" stops only servers, so the user must still hear of a dangerous hook or git key. */
const needsAttention = (launch: LaunchReport): boolean =>
  isUndecided(launch) || (isLocked(launch) && !isServer(launch));
const isGitError = (question: Question): boolean => question.launches[0].kind === 'git' && reaches(question, 'error');
/** A launch that has been brought up is brought up again if it turns into an error. */
const keysOf = (question: Question): string[] =>
  question.launches.map(({ place }) => `${reaches(question, 'error')} ${place}`);

export class Reviewer {
  /** What has been brought up and is still undecided, so that each rebuild of a script is not announced again. */
  private raised = new Set<string>();
  /** The places that were there when their folder opened, until they are brought up. */
  private readonly atOpening = new Set<string>();
  private readonly opened = new Set<string>();
  /** The folders whose opening questions were dismissed. */
  private readonly dismissed = new Set<string>();
  /** One conversation at a time. */
  private turn: Promise<void> = Promise.resolve();

  constructor(
    private readonly gate: Gate,
    private readonly survey: Survey,
    private readonly details: Details,
    private readonly dialogue: Dialogue,
    private readonly notices: Notices,
  ) {
    // What the user has just revoked is no news to them.
    dialogue.onRevoke((question) => {
      for (const { place } of question.launches)
        for (const isError of [true, false]) this.raised.add(`${isError} ${place}`);
    });
  }

  surveyed(firstWalk: boolean): void {
    for (const { root, launches } of this.survey.reports) {
      for (const { place, directory } of launches)
        if (!this.opened.has(root) || (firstWalk && directory !== '.')) this.atOpening.add(place);
      this.opened.add(root);
    }
    const undecided = new Set(this.survey.questions(needsAttention).flatMap(keysOf));
    this.raised = new Set([...this.raised].filter((key) => undecided.has(key)));
    void this.raiseNews();
  }

  readonly raiseNews = coalesced(() => this.inTurn(() => this.bringUp()));

  /** Asks again about all that is not allowed. When everything is, shows the list, so that one can be refused. */
  async review(): Promise<void> {
    if (this.details.resume()) return;
    await this.inTurn(async () => {
      const state = await this.freshState();
      const open = this.survey.questions(
        (launch) => launch.decision !== 'allowed' && (!isLocked(launch) || launch.kind === 'git'),
      );
      const git = open.filter(isGitError);
      const servers = open.filter(({ launches }) => isServer(launches[0]));
      if (!(await this.dialogue.aboutGit(git)) || (await this.notices.explain(state.gap, true)) === 'repairing') return;
      if (servers.length > 0) await this.dialogue.aboutServers(servers);
      else if (git.length === 0 && !state.gap) await this.list(isServer);
    });
  }

  reviewAll(wanted: (launch: LaunchReport) => boolean = () => true): Promise<void> {
    this.details.resume();
    return this.inTurn(async () => {
      await this.freshState();
      await this.list((launch) => isServer(launch) && wanted(launch));
    });
  }

  private async freshState(): Promise<GateState> {
    await this.gate.start();
    this.survey.refresh();
    return this.gate.settled();
  }

  private async list(wanted: (launch: LaunchReport) => boolean): Promise<void> {
    const questions = this.survey.questions((launch) => wanted(launch) && !isLocked(launch));
    if (questions.length > 0) await this.dialogue.inOneList(questions);
    else notify('info', 'There are no MCP servers to review here.');
  }

  private inTurn(conversation: () => Promise<void>): Promise<void> {
    this.turn = this.turn.then(() => reporting(conversation));
    return this.turn;
  }

  private async bringUp(): Promise<void> {
    await this.gate.refresh();
    const state = await this.gate.settled();
    const news = this.survey
      .questions(needsAttention)
      .filter((question) => keysOf(question).some((key) => !this.raised.has(key)));
    for (const key of news.flatMap(keysOf)) this.raised.add(key);
    const opening = new Set(news.filter(({ launches }) => launches.some(({ place }) => this.atOpening.has(place))));
    for (const { place } of this.survey.launches()) this.atOpening.delete(place);
    const wanted = news.filter((question) => !(opening.has(question) && this.dismissed.has(question.root)));
    const servers = wanted.filter(({ launches }) => isServer(launches[0]));
    const urgent = servers.filter((question) =>
      opening.has(question) ? this.deservesModal(question, state) : reaches(question, 'error'),
    );
    const rest = servers.filter((question) => !urgent.includes(question));
    const counted = rest.filter((question) => opening.has(question));
    this.announce(
      rest.filter((question) => !opening.has(question)),
      state,
    );

    const gap = (await this.aboutErrors(wanted)) ? await this.notices.explain(state.gap) : 'dismissed';
    // Questions that never got their turn: those of the opening wait for the next one, the others are announced.
    if (gap !== 'go on')
      this.announce(
        urgent.filter((question) => gap === 'repairing' || !opening.has(question)),
        state,
      );
    if (gap === 'go on' && (await this.dialogue.aboutServers(urgent, counted))) this.countOthers(counted);
    else for (const root of this.opened) this.dismissed.add(root);
    if (urgent.length > 0) this.notices.afterServers();
  }

  /** What Pretrust cannot block comes first. */
  private async aboutErrors(questions: readonly Question[]): Promise<boolean> {
    const others = questions.filter(
      (question) => !isServer(question.launches[0]) && !isGitError(question) && reaches(question, 'error'),
    );
    return (await this.dialogue.aboutGit(questions.filter(isGitError))) && this.dialogue.aboutUnblockable(others);
  }

  private deservesModal(question: Question, { pass }: GateState): boolean {
    const discovery = vscode.workspace
      .getConfiguration()
      .get<boolean | Record<string, boolean>>('chat.mcp.discovery.enabled');
    const discovers = discovery === true || (typeof discovery === 'object' && discovery?.['cursor-workspace'] === true);
    const wouldStart = ({ place, directory, clients }: LaunchReport): boolean =>
      pass.servers.some((server) => server.place === place && (discovers || !server.needsDiscovery)) ||
      (directory === '.' && clients.some(isInstalled));
    return (
      userValue('pretrust.askAboutEveryServer') === true ||
      reaches(question, 'warning') ||
      question.launches.some(wouldStart)
    );
  }

  /** A pull or a rebuild must not take the keyboard. */
  private announce(questions: readonly Question[], { pass, held, gap }: GateState): void {
    const [first] = questions;
    if (!first) return;
    const places = new Set(questions.flatMap(({ launches }) => launches.map(({ place }) => place)));
    const here = pass.servers.filter(({ place }) => places.has(place));
    const allHere = questions.every(({ launches }) =>
      launches.some(({ place }) => here.some((server) => server.place === place)),
    );
    const blocked = !gap && allHere && here.every((server) => held.has(server));
    const [launch] = first.launches;
    const what =
      questions.length > 1
        ? `${questions.length} MCP servers are new or have changed`
        : `${headline(launch)} ${launch.decision === 'changed' ? 'has changed' : 'is new'}`;
    const current = (): Question[] => this.survey.questions((found) => places.has(found.place) && isUndecided(found));
    const review = (): Promise<void> =>
      this.inTurn(async () => {
        await this.dialogue.aboutServers(current());
        this.notices.afterServers();
      });
    const onlyFiles = ({ changes }: LaunchReport): boolean => changes !== undefined && changes.before === undefined;
    const editing = questions.length === 1 && first.launches.every(onlyFiles) && !reaches(first, 'error');
    const files = editing ? ` (${clip(listOf((launch.changes?.files ?? []).map(brief)), 120)})` : '';
    const outcome = blocked
      ? `, and VS Code will not start ${questions.length > 1 ? 'them' : 'it'} without your approval`
      : '';
    notify('warning', `${what}${files}${outcome}.`, {
      Review: review,
      ...(editing && { 'Allow While I Edit It': () => this.dialogue.record([first], 'allowed while editing') }),
    });
  }

  private countOthers(questions: readonly Question[]): void {
    const undecided = new Set(
      this.survey
        .launches()
        .filter(isUndecided)
        .map(({ place }) => place),
    );
    const left = questions.filter(({ launches }) => launches.some(({ place }) => undecided.has(place))).length;
    if (left === 0) return;
    notify(
      'info',
      `Not asked about: ${count(left, 'MCP server')} in subfolders or for clients that you have not installed.`,
      {
        'Review All': () => this.reviewAll(isUndecided),
      },
    );
  }
}
