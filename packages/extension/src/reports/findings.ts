import { type Finding, isOpen, type Report } from '@pretrust/core/model';

/** The open warnings and errors that belong to no launch: those about settings and files. */
export const alarmsBesideLaunches = (reports: readonly Report[]): Finding[] =>
  reports.flatMap(({ launches, findings }) => {
    const ids = new Set(launches.map(({ id }) => id));
    return findings.filter((finding) => isOpen(finding, 'warning') && !ids.has(finding.subject ?? ''));
  });
