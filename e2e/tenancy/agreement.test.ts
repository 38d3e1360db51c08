/** @module-tag long */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  buildNamespace,
  buildPod,
  buildPriorityClass,
  expectSuccess,
  type Json,
  type Manifest,
  type Sandbox,
  waitForCacheSync,
} from "../harness/mod.ts";
import { createCatalogClientAs, PRIORITY_CLASSES } from "../harness/tenancy-clients.ts";
import { buildClaim, createOwnedTenant, storageClass, waitForTenantStatus } from "./fixtures.ts";
import { describeTenancy } from "./sandbox.ts";

const NAMES = ["p-high", "p-low", "p-meek", "p-mid"];
const className = fc.constantFrom(...NAMES);
const common = {
  allowed: fc.subarray([...NAMES, "p-unmade"]),
  allowedRegex: fc.constantFrom("^p-m", "^p-.*[hw]$", "^$"),
  matchLabels: fc.constantFrom({ tier: "a" }, { tier: "b" }),
  default: className,
  defaults: className.map((value) => [{ value, namespaceSelector: { matchLabels: { stage: "dev" } } }]),
  enforcement: fc.constantFrom("deny", "deny", "warn", "audit"),
};
const limits = { maxValue: fc.constantFrom(0, 150, 250), allowPreemption: fc.boolean() };
const optionalRecord = (fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record(
    Object.fromEntries(
      Object.entries(fields).map(([key, value]) => [key, fc.option(value, { freq: 2, nil: undefined })]),
    ),
  );
const specs = fc.record({
  priorityClasses: optionalRecord({ ...common, ...limits }),
  storageClasses: optionalRecord(common),
});

const kinds = [
  {
    key: "priorityClasses",
    path: PRIORITY_CLASSES,
    field: "priorityClassName",
    user: (namespaceName: string, priorityClassName?: string) => buildPod(namespaceName, { priorityClassName }),
  },
  {
    key: "storageClasses",
    path: "/apis/storage.k8s.io/v1/storageclasses",
    field: "storageClassName",
    user: buildClaim,
  },
];

/** Deletes the classes of other tests, because a long list of suggestions is truncated. */
async function deleteClasses(sandbox: Sandbox): Promise<void> {
  for (const [apiVersion, kind, resource] of [
    ["scheduling.k8s.io/v1", "PriorityClass", "priorityclasses"],
    ["storage.k8s.io/v1", "StorageClass", "storageclasses"],
  ]) {
    const { items } = await expectSuccess(sandbox.api.list(apiVersion, kind));
    for (const { metadata } of items.filter(({ metadata }: Json) => !metadata.name.startsWith("system-"))) {
      await expectSuccess(sandbox.api.delete({ apiVersion, kind, metadata }));
      await waitForCacheSync(sandbox, resource, metadata.name, (entry) => entry === undefined);
    }
  }
}

describeTenancy("agreement with admission", (getSandbox) => {
  test("status, the catalog and suggestions agree with what the API server admits, whatever the rule", async () => {
    const sandbox = getSandbox();
    await deleteClasses(sandbox);
    for (const [index, name] of NAMES.entries()) {
      const labels = { tier: index % 2 ? "a" : "b" };
      const preemptionPolicy = name === "p-meek" ? "Never" : undefined;
      await expectSuccess(
        sandbox.api.create({ ...buildPriorityClass(name, 400 - 100 * index, labels), preemptionPolicy }),
      );
      await expectSuccess(sandbox.api.create({ ...storageClass(name), metadata: { name, labels } }));
    }
    const createDryRun = (object: Manifest) => sandbox.api.create(object, { query: { dryRun: "All" } });
    const filterTestClasses = (names: string[]) => names.filter((name) => NAMES.includes(name));

    const expectAgreement = async (spec: object) => {
      const { name: namespaceName, user } = await createOwnedTenant(sandbox, spec);
      await expectSuccess(sandbox.api.create(buildNamespace(namespaceName, namespaceName)));
      const catalog = await createCatalogClientAs(sandbox, user);
      for (const { key, path, field, user } of kinds) {
        const { items } = await expectSuccess(catalog.request("GET", path));
        const filterAnnotated = (key: string, value = /./) =>
          items.filter(({ metadata }: Json) => value.test(metadata.annotations?.[`classgate.dev/${key}`] ?? ""));
        const getNames = (list: Json[]) => filterTestClasses(list.map(({ metadata }) => metadata.name));
        const responses = await Promise.all(NAMES.map((name) => createDryRun(user(namespaceName, name))));
        const admitted = NAMES.filter((_, index) => responses[index]?.ok);
        const warned = NAMES.filter((_, index) => responses[index]?.warnings.length);
        const applied = (await createDryRun(user(namespaceName))).body.spec?.[field];

        const { classes } = await waitForTenantStatus(sandbox, namespaceName, ({ size }) => size === 1);
        expect(filterTestClasses(classes[key].allowed)).toEqual(admitted);
        expect(classes[key].default).toBe(applied);
        expect(getNames(items)).toEqual(admitted);
        expect(getNames(filterAnnotated("warning"))).toEqual(warned);
        expect(getNames(filterAnnotated("default", /^true$/))).toEqual(applied ? [applied] : []);
        const allowedWithoutWarning = admitted.filter((name) => !warned.includes(name));
        for (const message of responses.flatMap(({ ok, body, warnings }) => (ok ? warnings : [body.message]))) {
          expect(filterTestClasses(/Use one of: (.*)/.exec(message)?.[1]?.match(/[\w-]+/g) ?? [])).toEqual(
            allowedWithoutWarning,
          );
        }
      }
    };
    await fc.assert(fc.property(specs, expectAgreement), { seed: 5, numRuns: 12, endOnFailure: true });
  });
});
