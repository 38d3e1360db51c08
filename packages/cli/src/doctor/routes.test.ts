import { buildPolicyFromManifests } from "@classgate/policy";
import { getGenerationId, listRuleGenerationIds } from "@classgate/routes";
import { expect, test } from "vitest";
import { DEFAULT_INSTALLATION } from "../installation.ts";
import { diagnoseRoutes } from "./routes.ts";

const spec = { namespaceSelector: {} };
const policy = buildPolicyFromManifests([
  { apiVersion: "classgate.dev/v1alpha1", kind: "ClassPolicy", metadata: { name: "a" }, spec },
]);
const configuration = { name: "classgate", uid: "first", generation: 2 };
const report = {
  entries: 2,
  sentNamespaces: 0,
  unroutedGrants: 0,
  nativeDefaults: "on",
  applied: listRuleGenerationIds(policy),
  configurations: new Set([getGenerationId(configuration)]),
  errors: {},
  failure: undefined,
};
const withReport = (changes) => ({ report: { ...report, ...changes } });

test.each([
  [{}, /^ok 2 routes/],
  [{ report: undefined }, /^error No routes .* classgate-admission\.$/],
  [{ isControllerRunning: false }, /^error The routes controller is not running/],
  [
    { configurations: [{ ...configuration, uid: "second" }] },
    /^error A webhook configuration was changed or re-created/,
  ],
  [
    { configurations: [{ ...configuration, generation: 3 }] },
    /^error A webhook configuration was changed or re-created/,
  ],
  [withReport({ applied: new Set() }), /^warning The routes are older/],
  [withReport({ failure: "planning failed: no memory" }), /^error Every governed create .* planning failed: no memory/],
  [
    withReport({ errors: { [[...report.applied][0]]: "invalid" } }),
    /^warning Every create that ClassPolicy a .*: invalid/,
  ],
  [withReport({ nativeDefaults: "unserved" }), /^warning .* does not serve MutatingAdmissionPolicies/],
  [withReport({ nativeDefaults: "rejected" }), /^warning The API server rejected the MutatingAdmissionPolicy/],
  [withReport({ unroutedGrants: 1 }), /^warning .* no conditions for 1 grant:/],
  [
    withReport({ sentNamespaces: 3, sentNamespaceNames: ["a", "b"] }),
    /^warning .* for 3 namespaces: .*\(a, b, and 1 more\)/,
  ],
])("each state of the routes has one diagnosis: %#", (changes, expected) => {
  const routes = { report, configurations: [configuration], isControllerRunning: true, ...changes };
  const diagnoses = diagnoseRoutes(routes, {
    policy,
    installation: { ...DEFAULT_INSTALLATION, compact: true },
    now: 0,
  });
  const lines = diagnoses.map(({ status, message, advice }) => `${status} ${message} ${advice}`);
  expect(lines).toEqual([expect.stringMatching(expected)]);
});
