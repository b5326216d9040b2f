export { allowedElsewhere } from './allowed-elsewhere.ts';
export { answerOf, approvalsFor, WHILE_EDITING } from './answers.ts';
export { changeLines, type LaunchChange, launchChanges } from './comparison.ts';
export { detailsOf } from './details.ts';
export { commandFitsDialog, dialogText, listDialog, type Paragraphs, questionDialog } from './dialog.ts';
export { fileChangeLines } from './file-changes.ts';
export { offerCounts, offerLines } from './offers.ts';
export * from './question.ts';
export { advisoryLine, type DistinctFinding, foldedLine, notCheckedIn, onePerCause } from './scope.ts';
