import type { Report } from '@pretrust/core/model';
import { visibleJson } from '@pretrust/core/text';
import { jsonOf } from '@pretrust/library/json';
import { asMarkdown } from './markdown.ts';
import { asSarif } from './sarif.ts';
import { asText } from './text.ts';

export const FORMATS = {
  text: (reports: readonly Report[]) => reports.map((report) => asText(report)).join('\n\n'),
  json: (reports: readonly Report[], several: boolean) =>
    visibleJson(several ? reports.map(jsonOf) : reports.map(jsonOf)[0]),
  sarif: asSarif,
  markdown: asMarkdown,
};
