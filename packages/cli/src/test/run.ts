// Runs the cases of one ClassTest, offline.
import { dirname, isAbsolute, join } from "node:path";
import {
  applyManifests,
  asObject,
  CUSTOM_CLASSES,
  formatFieldPath,
  type Path,
  type PolicyStore,
  quote,
} from "@classgate/policy";
import * as z from "zod/mini";
import en from "zod/v4/locales/en.js";
import { createCheckContext } from "../check/check.ts";
import type { CheckContext } from "../check/object-checker.ts";
import { type ExplainContext, explainClasses, getWorstResult, type ReferenceExplanation } from "../explain/classes.ts";
import { explainQuotas } from "../explain/quotas.ts";
import type { InstallationFlags } from "../flags.ts";
import { type FileObject, listNestedObjects, readObjects } from "../manifests/objects.ts";
import { isPolicyObject, readPolicyObjects } from "../manifests/policy-objects.ts";
import type { ReportProblem, SourceLocation } from "../manifests/problem.ts";
import { classTestSchema, type TestCase } from "./schema.ts";

export interface CaseResult extends SourceLocation {
  name: string;
  /** `undecided` depends on a Tenant or class that the policy files lack, or on Capsule's rules. */
  status: "passed" | "failed" | "undecided";
  /** Each mismatch, followed by admission's messages. Empty if it passed. */
  messages: string[];
}

/** Returns the result of each case of `document`. Reports invalid input, after which the results are incomplete. */
export async function runClassTest(
  document: FileObject,
  flags: InstallationFlags,
  report: ReportProblem,
): Promise<CaseResult[]> {
  const { data, error } = z.safeParse(classTestSchema, document.object, { error: en().localeError });
  const reportAt = (path: Path, message: string): void =>
    report({
      ...document.getLocation(path),
      message: path.length > 0 ? `${formatFieldPath(path)}: ${message}` : message,
    });
  for (const { path, message } of error?.issues ?? []) reportAt(path as Path, message);
  if (data === undefined) return [];

  const resolvePath = (path: string): string =>
    isAbsolute(path) ? path : join(dirname(document.getLocation([]).file), path);
  const context = createCheckContext(await readPolicyObjects(data.policy.map(resolvePath), report), [], flags, report);
  const objectsByFile = new Map<string, Promise<FileObject[]>>();
  const results: CaseResult[] = [];
  for (const [index, testCase] of data.cases.entries()) {
    const { name, file } = testCase;
    const path = ["cases", index];
    const objects =
      file === undefined
        ? listNestedObjects(document, [...path, "object"], report)
        : await objectsByFile.getOrInsertComputed(file, () => readObjects([resolvePath(file)], report));
    const subjects = objects.filter((fileObject) => !isPolicyObject(fileObject));
    const expectedDefaults = listExpectedDefaults(context.policy, testCase, (key) =>
      reportAt([...path, "expect", "defaults"], `the policy has no ClassDefinition for ${quote(key)}`),
    );
    if (subjects.length === 0) reportAt(path, "it has no object that could use a class");
    else
      results.push({
        name,
        ...document.getLocation(path),
        ...(await runCase(context, testCase, subjects, expectedDefaults)),
      });
  }
  return results;
}

/** Returns the expected default by `ClassKind.kind`. Calls `onUnknownKey` for a key that no kind of `policy` has. */
function listExpectedDefaults(
  policy: PolicyStore,
  { expect }: TestCase,
  onUnknownKey: (key: string) => void,
): Map<string, unknown> {
  const { [CUSTOM_CLASSES]: custom, ...builtIn } = expect.defaults ?? {};
  const customEntries = Object.entries(asObject(custom)).map(
    ([name, value]) => [`${CUSTOM_CLASSES}.${name}`, value] as const,
  );
  const expected = new Map<string, unknown>();
  for (const [key, value] of [...Object.entries(builtIn), ...customEntries]) {
    const kind = policy.classKinds.find((each) => each.key === key);
    if (kind) expected.set(kind.kind, value);
    else onUnknownKey(key);
  }
  return expected;
}

async function runCase(
  checkContext: CheckContext,
  { namespace, at, expect }: TestCase,
  subjects: readonly FileObject[],
  expectedDefaults: ReadonlyMap<string, unknown>,
): Promise<Pick<CaseResult, "status" | "messages">> {
  const { policy } = checkContext;
  const now = at === undefined ? checkContext.now : Date.parse(at);
  const context: ExplainContext = {
    ...checkContext,
    namespace: namespace.name,
    now,
    isComplete: false,
    isStored: false,
  };
  const original = policy.getNamespace(namespace.name);
  applyManifests(policy, [{ apiVersion: "v1", kind: "Namespace", metadata: namespace }]);
  const explanations = await Array.fromAsync(subjects, async (subject) => {
    const classes = explainClasses(subject, context);
    return { ...classes, quotas: await explainQuotas(subject, classes.references, context, async () => undefined) };
  });
  policy.set("namespaces", namespace.name, original);

  const references = explanations.flatMap((explanation) => explanation.references);
  const quotas = explanations.flatMap((explanation) => explanation.quotas);
  const result = getWorstResult([...explanations, ...quotas].map((each) => each.result));
  const messages = [
    ...[...explanations, ...references].flatMap((each) => each.messages),
    ...quotas.flatMap(({ message }) => message ?? []),
  ];
  if (result === "undecided")
    return {
      status: "undecided",
      messages: ["The result depends on something that the policy files lack.", ...messages],
    };
  const mismatches = [
    ...(result === expect.result ? [] : [`Expected ${expect.result}, but the result is ${result}.`]),
    ...[...expectedDefaults].flatMap(([classKind, expected]) => compareDefaults(references, classKind, expected)),
  ];
  return mismatches.length > 0
    ? { status: "failed", messages: [...mismatches, ...messages] }
    : { status: "passed", messages: [] };
}

/** Returns a message if the defaults of `classKind`, a rule's or the cluster's, are not all `expected`. */
function compareDefaults(references: readonly ReferenceExplanation[], classKind: string, expected: unknown): string[] {
  const applied = references
    .filter((each) => each.classKind === classKind && ["default", "clusterDefault"].includes(each.source.type))
    .map(({ className }) => className);
  const mismatch = (applied.length > 0 ? applied : [null]).find((name) => name !== expected);
  const formatName = (name: unknown): string => (typeof name === "string" ? quote(name) : "<none>");
  return mismatch === undefined
    ? []
    : [`Expected the default ${classKind} ${formatName(expected)}, but it is ${formatName(mismatch)}.`];
}
