export {
  type ContentSummary,
  commentOf,
  decisionOn,
  POLICY_REASONS,
  summaryOf,
  whyNotAllowed,
} from './approvals/approval.ts';
export * from './approvals/decisions.ts';
export * from './approvals/following.ts';
export { canAccept, canMute, MuteRecord, muteKey, mutesCount, requireMutes } from './approvals/mutes.ts';
export { overruledBy } from './approvals/overruled.ts';
export { type Receipt, remembered } from './approvals/receipts.ts';
export { keysInWorktrees, sharedBetweenWorktrees } from './approvals/worktrees.ts';
export { bindSubject } from './binding/bind.ts';
export { canonical } from './binding/digest.ts';
export { fileOfKey, identify } from './binding/identity.ts';
export { secretsInNode } from './binding/launch-secrets.ts';
export { maskedCopy } from './binding/masked-copy.ts';
export { codex } from './clients/codex.ts';
export { CLIENTS } from './clients/index.ts';
export {
  type Client,
  type ConfigFile,
  type DenyList,
  type HookList,
  OUR_LINE,
  type TrustStore,
  type UserScope,
} from './clients/shared/client.ts';
export { merged } from './clients/shared/holding.ts';
export { canVeto } from './clients/shared/hooks.ts';
export { serverInvocation, serversUnderAnyKey } from './clients/shared/servers.ts';
export {
  CannotHold,
  type Hold,
  type Place,
  type Question as ClientQuestion,
  type Session,
} from './clients/shared/start.ts';
export { configHome } from './clients/shared/user-folders.ts';
export { DenyEntry, entryKey, keysThatStop, PLAIN_URL } from './clients/vscode/deny-entry.ts';
export { NEEDS_DISCOVERY, VS_CODE } from './clients/vscode/index.ts';
export { liftedIn, withListScope, withoutAllows, withoutBlocks } from './clients/vscode/list-scope.ts';
export * from './clients/vscode/server-lists.ts';
export { type Claim } from './clients/vscode/server-lists.ts';
export { STANDBY, withoutStandby, withStandby } from './clients/vscode/standby-list.ts';
export { scanForComparison, sinceBase } from './comparison/since-base.ts';
export { traceLaunch } from './effects/trace-launch.ts';
export { exportPolicy, NAMED_FILES } from './export/index.ts';
export { type Sighting, sightingsIn } from './export/reports.ts';
export { type ReleaseLimits } from './fixes/pin-limits.ts';
export { type Wanted } from './fixes/pin-specs.ts';
export { pythonVersionFor } from './fixes/pin-versions.ts';
export { withoutVoidingKeys } from './fixes/remove-setting.ts';
export { checkoutOf, commitOf, followedIn, isSameRemote, plainAddress } from './git/checkout.ts';
export { isInclude, readConfig } from './git/config.ts';
export { gitLaunches } from './git/launches.ts';
export { expandedByGit } from './git/paths.ts';
export { INSTALL_PLACE, provenanceOf } from './git/provenance.ts';
export { repositoryAround } from './git/repositories.ts';
export { usersGitConfig } from './git/users-config.ts';
export { inMainWorktree, worktreesOf } from './git/worktrees.ts';
export { INSTALLERS, LISTED_TOOLS } from './listed/index.ts';
export { findExecutable, programName } from './lookup/executables.ts';
export { entriesTo, throughLinks } from './lookup/links.ts';
export { relayPrefixLength } from './lookup/relay-prefix.ts';
export { ScanBudgets } from './model/budget.ts';
export { type Offer, offerTitle, readListing, stringsIn } from './offers/listing.ts';
export { sentencesOf } from './offers/sentences.ts';
export { type Advisory, type AdvisoryList, type Affected, advisoriesOn } from './packages/advisories.ts';
export {
  type Ecosystem,
  EXACT_VERSIONS,
  type Package,
  packageIn,
  packageOfText,
  packageUrl,
  pythonName,
  textOfPackageUrl,
} from './packages/names.ts';
export { compareVersions, isRange } from './packages/versions.ts';
export { machinePolicy, policyFolder, policyFromFile } from './policy/load.ts';
export { isPackageRule, namesPackage } from './policy/packages.ts';
export { enforced, leavesToUsers, type Policy } from './policy/schema.ts';
export { denyRulesOf } from './policy/verdict.ts';
export { rangeMeantBy, warningsOn } from './policy/warnings.ts';
export { RULES } from './rules/index.ts';
export { rulePage } from './rules/page.ts';
export { type OfferFacts } from './rules/rule.ts';
export { check } from './scan/check.ts';
export {
  type ConfigMatch,
  findConfigs,
  findListed,
  mayHoldConfig,
  mayHoldGated,
  projectsOf,
} from './scan/config-files.ts';
export { declare } from './scan/declare.ts';
export { examineLaunch } from './scan/examine.ts';
export { fileFindings, findingsOf } from './scan/findings.ts';
export type { Checked } from './scan/guard.ts';
export { clientsFor, type GuardResult, guard, type NotAllowed } from './scan/guard.ts';
export { hookNames } from './scan/hook-names.ts';
export { locate } from './scan/locate.ts';
export { examineDefinition } from './scan/lone-definition.ts';
export { inMovedHomes, ownLaunchesIn, runByOwnConfigs } from './scan/own-configs.ts';
export { type PinSite, planPins } from './scan/pin-plan.ts';
export { recheck, Started, startedAs } from './scan/recheck.ts';
export { type ArchiveIssue, type FinishedScan, scan, scanOnce } from './scan/scan.ts';
export { configsOfFile } from './scan/single-file.ts';
export { reportUnreadSubmodules } from './scan/submodules.ts';
export { unboundFile, whyNotFromHere } from './scan/unbound-file.ts';
export {
  homeFolder,
  installedClients,
  installedPlugins,
  scanUserScope,
  userConfigs,
  userScope,
} from './scan/user-configs.ts';
export { type Inventory, NO_WALK, rootOnly, walk } from './scan/walk.ts';
export { parseDotenv } from './syntax/dotenv.ts';
export { parseGitConfig } from './syntax/git-config.ts';
export { parseJson } from './syntax/json.ts';
export { prependItems, removeItems, removeMembers, setMember } from './syntax/json-edit.ts';
export { parse, syntaxOfName } from './syntax/parse.ts';
export { settingsRoot } from './syntax/settings-file.ts';
