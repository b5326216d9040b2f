// Keeps VS Code's automatic tasks off, and starts in its place the folder-open tasks that the user has allowed.
import path from 'node:path';
import { isOpeningTask, type Report } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';
import { consentTo, type EditorWindow, heldSetting, isInEffect, setHeld, TASKS } from '@pretrust/enforcement';
import { heldSettingKey, orUndefined, readText, type Store } from '@pretrust/system';
import * as vscode from 'vscode';
import { placeOf } from '../gate/places.ts';
import { notify, reporting } from '../ui/notify.ts';
import type { Protection } from '../ui/pickers.ts';

const MAY_HAVE_RUN =
  "This folder's tasks may have run already, because automatic tasks were on until now. From now on, only those that you allow start.";

export class FolderOpenTasks {
  private readonly started = new Set<string>();
  /** This window opened with automatic tasks on, and VS Code does not wait for them to be switched off. */
  private mayHaveRun = false;

  constructor(
    private readonly store: Store,
    private readonly window: EditorWindow,
    private readonly reports: () => readonly Report[],
  ) {}

  /** Only the first time, so that a user who sets it back is not overruled. It would stop their own tasks too. */
  async holdByDefault(): Promise<void> {
    const { store, window } = this;
    if (window.settings.remote || heldSetting(store, window, TASKS.key) || this.hasOwnTasks()) return;
    this.mayHaveRun = vscode.workspace.isTrusted && window.setting(TASKS.key) === 'on';
    await this.hold().catch((error: unknown) => {
      // So that the next window tries again.
      store.heldSettings.delete(heldSettingKey({ settingsFile: window.settings.file, key: TASKS.key }));
      throw error;
    });
  }

  protections(): Protection[] {
    const { store, window } = this;
    const hasTasks = this.reports().some(({ launches }) => launches.some(isOpeningTask));
    if (window.settings.remote || !hasTasks || isInEffect(store, window, TASKS.key)) return [];
    const turnOn = async (): Promise<void> => {
      if (!(await this.hold()))
        notify(
          'warning',
          `${TASKS.key} did not take effect here, so tasks are not held. This folder's settings may override it.`,
        );
    };
    const label = 'Keep automatic tasks off, and start only those that you allow';
    const detail = `Pretrust sets ${TASKS.key} to "off". Folder-open tasks in your user settings then stop too.`;
    return [{ topic: 'tasks', label, detail, isRecommended: !this.hasOwnTasks(), turnOn }];
  }

  /** Each task starts once in a window: as it opens, or when the user allows it. */
  readonly sync = (): void => {
    if (!vscode.workspace.isTrusted || !isInEffect(this.store, this.window, TASKS.key)) return;
    for (const report of this.reports()) {
      const tasks = report.launches.filter((launch) => isOpeningTask(launch) && this.isLoaded(report, launch.file));
      const areAllAllowed = tasks.every(({ decision }) => decision === 'allowed');
      if (this.mayHaveRun && !areAllAllowed) notify('warning', MAY_HAVE_RUN);
      this.mayHaveRun &&= areAllAllowed;
      // VS Code starts what a task depends on by itself, so that has to be allowed too.
      const ready = tasks.filter(
        ({ decision, definition }) =>
          decision === 'allowed' &&
          /"runOn": "folderOpen"/i.test(definition) &&
          (areAllAllowed || !definition.includes('"dependsOn"')),
      );
      for (const { decisionKey, name, file } of ready) {
        if (this.started.has(decisionKey)) continue;
        this.started.add(decisionKey);
        void reporting(() => start(name, file.endsWith('.code-workspace') ? undefined : report.root));
      }
    }
    this.mayHaveRun &&= this.reports().length === 0;
  };

  private isLoaded({ root }: Report, file: string): boolean {
    return !file.endsWith('.code-workspace') || path.join(root, file) === this.window.workspaceFile();
  }

  private hasOwnTasks(): boolean {
    const file = path.join(this.window.settings.file, '../tasks.json');
    return /"folderOpen"/i.test(orUndefined(() => readText(file)) ?? '');
  }

  private async hold(): Promise<boolean> {
    const { store, window } = this;
    const tookEffect = await setHeld(store, window, consentTo(store, window, TASKS));
    this.sync();
    return tookEffect;
  }
}

/** A task without a `root` is one of the workspace file's. */
async function start(name: string, root: string | undefined): Promise<void> {
  const isDeclaredThere = ({ scope }: vscode.Task): boolean =>
    typeof scope === 'object'
      ? placeOf(scope.uri) === root
      : root === undefined && scope === vscode.TaskScope.Workspace;
  const [task, other] = (await vscode.tasks.fetchTasks()).filter(
    (each) => [each.name, `${each.source}: ${each.name}`].includes(name) && isDeclaredThere(each),
  );
  if (!task || other)
    throw new Error(
      `The task ${quoted(name)} was not started, because VS Code does not list exactly one of that name.`,
    );
  const isRunning = vscode.tasks.taskExecutions.some(
    (running) => running.task.name === name && running.task.scope === task.scope,
  );
  if (!isRunning) await vscode.tasks.executeTask(task);
}
