import { saturate } from "../e2e/harness/load.ts";
import { buildNamespace, buildTenant, waitForCacheSync } from "../e2e/harness/mod.ts";
import { formatSpread, getRatios, measureInterleaved, printTable } from "./report.ts";
import {
  createPodCalls,
  createWorkload,
  formatNamespaceName,
  listNamespaceNames,
  withPriorityClass,
} from "./reviews.ts";
import {
  createAll,
  describeAdmission,
  podNamespaces,
  podRule,
  type RoundOptions,
  startClassgate,
  withFirstCoreReserved,
  withOthersSuspended,
} from "./servers.ts";

/** Measures how throughput depends on the number of namespaces and on the size of a rule. */
export async function benchmarkScaling({ rounds, seconds }: RoundOptions) {
  const small = await startClassgate("deno");
  const large = await startClassgate("deno");

  const namespaceList = listNamespaceNames("m", 10_000);
  const tenants = listNamespaceNames("t", 2000);
  await createAll(
    large,
    tenants.map((name) => buildTenant(name, { priorityClasses: podRule })),
  );
  await createAll(
    large,
    namespaceList.map((name, index) => buildNamespace(name, tenants[index % tenants.length])),
  );
  await waitForCacheSync(large, "namespaces", namespaceList.at(-1));

  const [shortRuleName, longRuleName] = [formatNamespaceName("s", 0), formatNamespaceName("l", 0)];
  const longRule = {
    allowed: listNamespaceNames("c", 1000),
    allowedRegex: "^(tier|team|batch)-[a-z0-9]+(-(low|high))?$",
  };
  await createAll(small, [
    buildTenant(shortRuleName, { priorityClasses: { default: "silver", allowed: ["tier-one"] } }),
    buildTenant(longRuleName, { priorityClasses: { default: "silver", ...longRule } }),
    buildNamespace(shortRuleName, shortRuleName),
    buildNamespace(longRuleName, longRuleName),
  ]);
  await waitForCacheSync(small, "namespaces", longRuleName);
  // The long rule's slowest allow path: not a default, not in the list, but matching the regex.
  const [defaulting, validating] = createPodCalls();
  const namedClassCalls = [defaulting, withPriorityClass(validating, "tier-one")];

  const subjects = [
    { ...describeAdmission(small, "10 namespaces"), namespaces: podNamespaces },
    { ...describeAdmission(large, "10,000 namespaces, 2,000 Tenants"), namespaces: namespaceList },
    { ...describeAdmission(small, "One name"), calls: namedClassCalls, namespaces: [shortRuleName] },
    { ...describeAdmission(small, "1,000 names and a regex"), calls: namedClassCalls, namespaces: [longRuleName] },
  ];
  const runs = await withFirstCoreReserved([small, large], () =>
    measureInterleaved(subjects, rounds, async (subject) => {
      const { perSecond } = await withOthersSuspended(subject, subjects, () =>
        saturate(subject, createWorkload(subject.calls, subject.namespaces), seconds),
      );
      return perSecond / 2;
    }),
  );
  printTable(
    "Throughput against the size of the policy",
    ["", "Pods/s", "Against the small case"],
    subjects.map((subject, index) => [
      subject.name,
      formatSpread(runs.get(subject)),
      index % 2 ? formatSpread(getRatios(runs.get(subject), runs.get(subjects[index - 1]))) : "",
    ]),
  );
  await Promise.all([small.stop(), large.stop()]);
}
