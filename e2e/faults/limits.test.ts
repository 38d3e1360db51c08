/** @module-tag long */

import { journalLimits } from "@classgate/bus";
import { limits } from "@classgate/policy";
import { tenantLimits } from "@classgate/policy-source";
import { beforeAll, expect, test } from "vitest";
import { killAll, startAll, waitForLeader, wipeStore } from "../harness/fault-controls.ts";
import {
  buildLargeClass,
  buildLargeNamespace,
  buildLargeTenant,
  createAll,
  generateLabels,
  generateLongNames,
} from "../harness/large-objects.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  waitForCacheSync,
} from "../harness/mod.ts";
import { createRange } from "../harness/range.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import { FaultFixture } from "./fixture.ts";

const fixture = new FaultFixture({
  services: ["watcher", "policy-cache", "admission", "routes"],
  // A replica that failed over to the API server would hide a NATS fault.
  env: { admission: { CLASSGATE_FAILOVER_AFTER: "3600" } },
});
const buildPodWithClass = (namespaceName, priorityClassName) => buildPod(namespaceName, { priorityClassName });
/** Returns labels that fit in `bytes` together with the name label and the tenant label. */
const generateLabelsUpTo = (bytes) => generateLabels(bytes - 100);

const largestTenant = buildTenant("widest", {
  owners: createRange(limits.owners, (index) => ({ kind: "User", name: `owner-${index}` })),
  priorityClasses: {
    allowed: [...generateLongNames("class", limits.names - 1), "silver"],
    defaults: createRange(limits.defaults, (index) => ({ value: index === 0 ? "bronze" : `d${index}` })),
  },
  storageClasses: { allowed: generateLongNames("storage") },
  runtimeClasses: { denied: generateLongNames("runtime") },
  deviceClasses: { allowed: generateLongNames("device") },
  ingressOptions: { allowedClasses: { allowed: generateLongNames("ingress") } },
});
largestTenant.metadata.labels = generateLabels(limits.labelBytes);
const largeNamespaceCount = tenantLimits.largeLabelBytes / limits.labelBytes;
const getNamespaceName = (index) => `crowd-${String(index).padStart(5, "0")}`;
const buildPolicy = (index) =>
  buildClassPolicy(`policy-${index}`, {
    namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": getNamespaceName(index) } },
    priorityClasses: { denied: ["silver"] },
    contact: "c".repeat(limits.textLength),
  });
const buildGrant = (index) =>
  buildClassGrant(`grant-${index}`, {
    namespaces: [getNamespaceName(index)],
    priorityClasses: ["gold"],
    reason: "r".repeat(limits.textLength),
  });

beforeAll(async () => {
  const { sandbox } = fixture;
  await createAll(sandbox.api, [
    largestTenant,
    buildLargeClass("heavy"),
    buildLargeNamespace("heavy", "long-0"),
    ...createRange(330, (index) => buildLargeTenant(`long-${index}`)),
    ...createRange(tenantLimits.namespaces, (index) => {
      const bytes = index < largeNamespaceCount ? limits.labelBytes : tenantLimits.smallLabelBytes;
      return buildNamespace(getNamespaceName(index), "widest", generateLabelsUpTo(bytes));
    }),
    ...createRange(limits.policies, buildPolicy),
    ...createRange(limits.grants, buildGrant),
  ]);
  await fixture.waitForCaches();
  await waitForRoutes(sandbox, 600_000);

  for (const workload of ["admission", "policy-cache", "watcher", "nats"]) await killAll(sandbox, workload);
  await wipeStore(sandbox.getReplica("nats"));
  await Promise.all(["nats", "watcher", "policy-cache", "admission"].map((workload) => startAll(sandbox, workload)));
}, 1_800_000);

test("with every limit reached at once, both journals are written completely from an empty NATS", async () => {
  for (const service of ["watcher", "policy-cache"]) {
    const metrics = await (await waitForLeader(fixture.sandbox, service)).scrapeMetrics();
    expect(metrics.getValue("classgate_journal_held_entries")).toBe(0);
    expect(metrics.getValue("classgate_journal_bytes") / journalLimits.stateBytes).toBeGreaterThan(0.75);
  }
  expect(fixture.sandbox.getReplica("nats").readLogs()).not.toMatch(/slow consumer/i);
});

test("the last name, namespace, policy and grant all apply", async () => {
  const { api } = fixture.sandbox;
  const last = getNamespaceName(tenantLimits.namespaces - 1);
  await expectSuccess(api.create(buildPodWithClass(last, "silver")));
  expect(
    (await expectSuccess(api.create(buildPod(getNamespaceName(largeNamespaceCount - 1))))).spec.priorityClassName,
  ).toBe("bronze");
  await expectSuccess(api.create(buildPodWithClass(getNamespaceName(limits.grants - 1), "gold")));
  await fixture.expectDenied(buildPodWithClass(getNamespaceName(limits.grants), "gold"), 403, /"gold" is not allowed/);
  await fixture.expectDenied(buildPodWithClass(getNamespaceName(limits.policies - 1), "silver"), 403, /policy-999/);
});

test("an object over a limit is rejected or deny-all, and the message names the limit", async () => {
  const { api } = fixture.sandbox;
  await fixture.expectDenied(buildPolicy(limits.policies), 422, new RegExp(`${limits.policies}`));
  await fixture.expectDenied(buildGrant(limits.grants), 422, new RegExp(`${limits.grants}`));
  await expectSuccess(api.create(buildNamespace("crowd-late", "widest")));
  await waitForCacheSync(fixture.sandbox, "namespaces", "crowd-late");
  await fixture.expectDenied(
    buildPodWithClass("crowd-late", "gold"),
    403,
    /"crowd-late" is over the limit of 10000 namespaces/,
  );
  await fixture.expectDenied(buildPodWithClass("heavy", "silver"), 403, /"heavy" has more than 16 KiB of labels/);
});

test("another tenant's first pod is admitted, and its revocation is applied", async () => {
  const { api } = fixture.sandbox;
  await expectSuccess(api.create(buildPriorityClass("fresh")));
  const team = await fixture.createTeam({ allowed: ["fresh"] });
  await expectSuccess(api.create(buildPodWithClass(team, "fresh")));
  await fixture.setRule(team, { allowed: [] });
  await fixture.waitForCaches();
  await fixture.expectRevoked(buildPodWithClass(team, "fresh"), /"fresh" is not allowed/);
});
