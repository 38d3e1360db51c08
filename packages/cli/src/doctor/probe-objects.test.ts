import { buildPolicyFromManifests, classKinds } from "@classgate/policy";
import { expect, test } from "vitest";
import { DEFAULT_INSTALLATION } from "../installation.ts";
import { generateProbes, PROBE_SPECS } from "./probe-objects.ts";

test.for(classKinds)("$key has a probe spec", ({ usedBy }) => {
  expect(usedBy.filter(({ resource }) => resource in PROBE_SPECS)).not.toEqual([]);
});

test.each([
  [
    { group: "", resource: "pods" },
    [{ api: { kind: "Pod" }, object: { spec: { schedulerName: "classgate-doctor" } } }],
  ],
  [{ group: "example.com", resource: "pods" }, []],
])("a custom kind that is named in %j has the probes %j", (resource, expected) => {
  const apiVersion = "classgate.dev/v1alpha1";
  const metadata = { name: "schedulers" };
  const references = [{ resource, path: "spec.schedulerName" }];
  const customClasses = { schedulers: { allowed: ["volcano"] } };
  const policy = buildPolicyFromManifests([
    { apiVersion, kind: "ClassDefinition", metadata, spec: { kind: "Scheduler", references } },
    { apiVersion, kind: "ClassPolicy", metadata, spec: { namespaceSelector: {}, customClasses } },
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } },
  ]);
  expect([...generateProbes(policy, DEFAULT_INSTALLATION, policy.listNamespaces())]).toMatchObject(expected);
});
