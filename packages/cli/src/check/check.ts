import {
  buildPolicyFromManifests,
  type PolicyStore,
  policyResources,
  priority,
  quote,
  SYSTEM_CLASSES,
  type WatchedResource,
} from "@classgate/policy";
import {
  DEFAULT_INSTALLATION,
  type Installation,
  isExported,
  parseInstallation,
  SETTINGS_ANNOTATION,
} from "../installation.ts";
import { type Section, splitSections } from "../manifests/documents.ts";
import { type FileObject, forEachObject } from "../manifests/objects.ts";
import {
  applyObjects,
  isDefinition,
  isPolicyObject,
  listClassResources,
  listDefinitions,
  type PolicyObject,
  readPolicyFiles,
  selectPolicyObjects,
  toCustomClasses,
} from "../manifests/policy-objects.ts";
import type { ReportProblem } from "../manifests/problem.ts";
import { isRuleObject, type RuleObject, validateRuleObject } from "../manifests/rule-objects.ts";
import { getDisplayPath, readSources, STDIN } from "../manifests/sources.ts";
import { formatCount } from "../terminal/print.ts";
import type { ProgressLine } from "../terminal/progress.ts";
import { getCapsuleFindings } from "./capsule-rules.ts";
import { type CheckFinding, type CheckResult, getObjectIdentity } from "./findings.ts";
import { MissingClassDetector } from "./missing-classes.ts";
import { type CheckContext, ObjectChecker } from "./object-checker.ts";

export interface CheckOptions {
  policy?: readonly string[];
  namespace?: string;
  tenantLabel?: string;
  besideCapsule?: boolean;
  strict: boolean;
}

/** A document as text, or its objects if they are already parsed. */
type PendingSection = Section | PolicyObject[];

// Matches every document that contains a policy object, even if its kind is encoded with escapes or base64.
const POLICY_KIND_PATTERN = new RegExp(
  `\\b(?:${policyResources.map(({ kind }) => kind).join("|")})(?:List)?\\b|\\\\[xuU\\n]|!!binary`,
);

/** Evaluates the manifests under `paths`. Policy objects among them override those of `options.policy`. */
export async function checkManifests(
  paths: readonly string[],
  options: CheckOptions,
  progress: ProgressLine,
): Promise<CheckResult> {
  const result: CheckResult = { checked: 0, skipped: 0, findings: [] };
  const report: ReportProblem = (problem) =>
    result.findings.push({ type: "invalid", rule: "invalidInput", ...problem });

  const policyFiles = await readPolicyFiles(options.policy ?? [], report);
  const { sections, proposed, blank } = await readInput(paths, report, progress);
  const basePolicyObjects = selectPolicyObjects(policyFiles, report, listDefinitions(proposed));
  const classResources = listClassResources(listDefinitions([...basePolicyObjects, ...proposed]));
  for (const customClass of findCustomClasses(sections, classResources)) proposed.push(customClass);
  const context = createCheckContext(basePolicyObjects, proposed, options, report);
  const checker = new ObjectChecker(context, result);
  const visit = (fileObject: FileObject): void => {
    progress.update(() => `Checked ${formatCount(result.checked + result.skipped, "object")}`);
    if (toCustomClasses(fileObject, classResources).length > 0) return;
    if (!isPolicyObject(fileObject)) {
      checker.checkObject(fileObject);
      result.findings.push(...getCapsuleFindings(fileObject, context));
    } else if (isRuleObject(fileObject) && !isExported(fileObject.object)) checkRuleObject(fileObject, context, result);
  };
  for (const section of sections) {
    if (Array.isArray(section)) section.forEach(visit);
    else forEachObject(section, report, visit);
  }
  if (sections.length > 0) result.findings.push(...blank.map(createEmptyFileFinding));
  if (result.checked === 0) reportNothingChecked(paths, checker, proposed.length > 0, options.strict, result);
  return result;
}

/** Extracts policy objects first, since they may come last. Other sections stay text, which is far smaller than parsed objects. */
async function readInput(
  paths: readonly string[],
  report: ReportProblem,
  progress: ProgressLine,
): Promise<{ sections: PendingSection[]; proposed: PolicyObject[]; blank: string[] }> {
  const sections: PendingSection[] = [];
  const proposed: PolicyObject[] = [];
  const blank: string[] = [];
  for await (const source of readSources(paths, report)) {
    if (!/\S/.test(source.text)) {
      if (paths.some((path) => getDisplayPath(path) === source.file)) blank.push(source.file);
      continue;
    }
    for (const section of splitSections(source)) {
      sections.push(POLICY_KIND_PATTERN.test(section.text) ? collectPolicyObjects(section, proposed) : section);
      progress.update(() => `Read ${formatCount(sections.length, "document")}`);
    }
  }
  return { sections, proposed, blank };
}

/** Appends the policy objects of `section` to `proposed`. Returns them if it contains nothing else, and otherwise its text. */
function collectPolicyObjects(section: Section, proposed: PolicyObject[]): PendingSection {
  const start = proposed.length;
  let needsSecondPass = false;
  const requestSecondPass = (): void => {
    needsSecondPass = true;
  };
  forEachObject(section, requestSecondPass, (fileObject) =>
    isPolicyObject(fileObject) ? proposed.push(fileObject) : requestSecondPass(),
  );
  return needsSecondPass ? section : proposed.slice(start);
}

/** Returns the objects of `classResources` in `sections`, which were read before the definitions were known. */
function findCustomClasses(
  sections: readonly PendingSection[],
  classResources: readonly WatchedResource[],
): PolicyObject[] {
  const classes: PolicyObject[] = [];
  // The evaluation parses each of these sections again, and reports its problems.
  const ignoreProblem: ReportProblem = () => {};
  for (const section of sections) {
    if (Array.isArray(section) || !classResources.some(({ group }) => section.text.includes(group))) continue;
    forEachObject(section, ignoreProblem, (fileObject) => classes.push(...toCustomClasses(fileObject, classResources)));
  }
  return classes;
}

/** Returns the policy of `basePolicyObjects` with `proposed` applied, and the settings that they record. */
export function createCheckContext(
  basePolicyObjects: readonly PolicyObject[],
  proposed: readonly PolicyObject[],
  { namespace, tenantLabel, besideCapsule }: Omit<CheckOptions, "strict">,
  report: ReportProblem,
): CheckContext {
  const recorded = findRecordedInstallation([...basePolicyObjects, ...proposed], report);
  const installation = {
    ...(recorded ?? DEFAULT_INSTALLATION),
    ...(tenantLabel && { tenantLabel }),
    ...(besideCapsule && { besideCapsule }),
  };
  const policy = createPolicyWithSystemClasses(installation);
  // A class in the base policy can belong to a proposed definition, so all definitions come first.
  for (const selectsDefinitions of [true, false]) {
    for (const objects of [basePolicyObjects, proposed]) {
      applyObjects(
        policy,
        objects.filter((each) => isDefinition(each) === selectsDefinitions),
        report,
      );
    }
  }
  // Exported objects are already stored. If one is invalid, the findings show how the webhook treats it.
  for (const fileObject of basePolicyObjects) {
    if (!isRuleObject(fileObject) || isExported(fileObject.object)) continue;
    validateRuleObject(fileObject, policy, installation.besideCapsule).errors.forEach(report);
  }
  const loadedResources = new Set(
    (basePolicyObjects.length > 0 ? basePolicyObjects : proposed).map(({ resource }) => resource),
  );
  const missingClasses = new MissingClassDetector(
    policy,
    (resource) => recorded !== undefined || loadedResources.has(resource),
  );
  return { policy, installation, missingClasses, namespace, now: Date.now() };
}

function findRecordedInstallation(objects: readonly PolicyObject[], report: ReportProblem): Installation | undefined {
  let installation: Installation | undefined;
  for (const fileObject of objects) {
    try {
      installation = parseInstallation(fileObject.object) ?? installation;
    } catch {
      const location = fileObject.getLocation(["metadata", "annotations", SETTINGS_ANNOTATION]);
      report({
        ...location,
        message: `the annotation ${quote(SETTINGS_ANNOTATION)} is not valid JSON: export the snapshot again`,
      });
    }
  }
  return installation;
}

function createPolicyWithSystemClasses(installation: Installation): PolicyStore {
  const type = { apiVersion: `${priority.group}/${priority.versions[0]}`, kind: priority.kind };
  return buildPolicyFromManifests(
    SYSTEM_CLASSES.map(({ name, value }) => ({ ...type, metadata: { name }, value })),
    installation,
  );
}

function checkRuleObject(
  fileObject: RuleObject,
  { policy, installation, missingClasses }: CheckContext,
  result: CheckResult,
): void {
  const { errors, unenforced, warnings } = validateRuleObject(fileObject, policy, installation.besideCapsule);
  const object = getObjectIdentity(fileObject);
  const warn = (rule: string, message: string): unknown =>
    result.findings.push({ type: "warning", ...fileObject.getLocation([]), object, rule, message });
  result.checked++;
  for (const problem of [...errors, ...unenforced]) {
    result.findings.push({ type: "violation", ...problem, object, rule: `invalid${fileObject.kind}` });
  }
  // The input files may omit objects that exist in the cluster.
  for (const message of warnings) if (!message.includes(" does not exist")) warn(`doubtful${fileObject.kind}`, message);
  for (const message of missingClasses.getRuleWarnings(fileObject)) warn("absentClass", message);
}

/** An empty `file` among other input is most likely the output of a failed command. */
function createEmptyFileFinding(file: string): CheckFinding {
  return { type: file === STDIN ? "invalid" : "warning", rule: "invalidInput", file, message: "is empty" };
}

/** Adds a finding when no object was checked, so that the run is distinguishable from one that passed. */
function reportNothingChecked(
  paths: readonly string[],
  checker: ObjectChecker,
  hasPolicy: boolean,
  strict: boolean,
  { skipped, findings }: CheckResult,
): void {
  const files = paths.map(getDisplayPath);
  // The usual cause is that the previous command in the pipeline failed.
  if (skipped + findings.length === 0 && !hasPolicy) {
    for (const file of files)
      findings.push({ type: "invalid", rule: "invalidInput", file, message: "contains no Kubernetes objects" });
  } else if (strict) {
    const message = `No object was checked, which --strict makes a failure: ${checker.describeSkipReasons()}.`;
    findings.push({ type: "warning", file: files[0] ?? "", rule: "nothingChecked", message });
  }
}
