// The creates of e2e/cases, which e2e/conformance sends to the webhook, evaluated offline.
import { splitFieldPath } from "@classgate/policy";
import { beforeAll, describe, expect, test } from "vitest";
import { runClassgate, toYamlDocuments } from "../harness/cli.ts";
import { allCases, buildObject, classes } from "../harness/conformance-cases.ts";
import type { Json } from "../harness/mod.ts";

const creates = allCases.flatMap((each) => {
  let spec = each.tenant?.spec;
  const end = each.steps.findIndex(({ expire }) => expire);
  return each.steps.slice(0, end < 0 ? undefined : end).flatMap((step, index) => {
    spec = step.rules ?? spec;
    const kind = step.create ?? step.apply;
    if (!kind) return [];
    // Each step has a namespace and rules of its own.
    const id = `${each.id}-${index}`;
    const policyObjects = [each.namespace, ...(each.tenant ? [{ ...each.tenant, spec }] : []), ...each.buildRules()];
    const renamed = JSON.parse(JSON.stringify(policyObjects).replaceAll(`"${each.id}`, `"${id}`));
    const manifests = [buildObject(kind, id, "subject", step.with), ...renamed];
    return [{ title: `${each.name}, step ${index + 1}`, id, step, manifests, clusterDefault: each.clusterDefault }];
  });
});

function listLeafValues(value, path = []) {
  if (value?.constructor !== Object) return [[path, value]];
  return Object.entries(value).flatMap(([key, child]) => listLeafValues(child, [...path, key]));
}

/** A template that is not patched leaves its default to the objects created from it. */
const isClassField = ([path, expected]) =>
  /Class(Name)?$|priority-class$/.test(path.at(-1)) && !(expected === null && path.includes("template"));

const getPath = (object, path) => path.reduce((value, key) => value?.[key], object);

describe.each([...new Set(creates.map((each) => each.clusterDefault?.metadata.name))])("cluster default %s", (name) => {
  const group = creates.filter((each) => each.clusterDefault?.metadata.name === name);
  let report: Json;

  beforeAll(async () => {
    const present = classes.map((each) => (each.metadata.name === name ? group[0].clusterDefault : each));
    const input = toYamlDocuments(...group.flatMap(({ manifests }) => manifests), ...present);
    const { stdout, stderr } = await runClassgate(["check", "-", "-o", "json"], { input });
    expect(stderr).toBe("");
    report = JSON.parse(stdout);
  });

  test("every rule is valid", () => {
    expect(report.findings.filter(({ rule }) => /^invalid/.test(rule))).toEqual([]);
  });

  test.each(group)("$title", ({ id, step, manifests: [object, ...rules] }) => {
    const findings = report.findings.filter((finding) => finding.object?.namespace === id);
    const relevantFindings = findings.filter(
      ({ type, rule, message }) => type !== "default" && rule !== "absentClass" && !message.endsWith("audit."),
    );
    // The webhook only warns about a template, but denies the objects created from it.
    const isDenied =
      step.refused || (/emplate/.test(relevantFindings[0]?.field) && !JSON.stringify(rules).includes('"warn"'));

    if (step.refused?.includes("not-there")) {
      // Offline, an absent class may just be missing from the files.
      expect(relevantFindings).toMatchObject([{ type: "undecided", className: "not-there" }]);
    } else if (step.refused || step.warns) {
      const shown = relevantFindings.filter(({ type }) => !step.refused || type !== "warning");
      expect(shown.map(({ type }) => type)).toEqual([isDenied ? "violation" : "warning"]);
      for (const word of step.refused ?? step.warns) expect(shown[0].message).toContain(word);
    } else expect(relevantFindings).toEqual([]);

    const defaults = findings.filter(({ type }) => type === "default");
    for (const [path, expected] of listLeafValues(step.gets ?? {}).filter(isClassField)) {
      const applied = defaults.find(({ field }) => splitFieldPath(field).join() === path.join());
      expect(applied?.className ?? getPath(object, path) ?? (step.apply && name) ?? null).toBe(expected);
    }
  });
});
