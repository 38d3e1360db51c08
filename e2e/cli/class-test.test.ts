// The commands that need no cluster: test, explain --policy and grant --dry-run.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { classKinds } from "@classgate/policy";
import { load } from "js-yaml";
import { afterAll, describe, expect, test } from "vitest";
import { createTemporaryDirectory, runClassgate, toYamlDocuments, writeFiles } from "../harness/cli.ts";
import { readDocExample } from "../harness/doc-examples.ts";
import {
  buildClassDefinition,
  buildClassGrant,
  buildClassPolicy,
  buildPod,
  buildPriorityClass,
} from "../harness/mod.ts";

const policies = toYamlDocuments(
  buildPriorityClass("silver", 1000),
  buildPriorityClass("gold", 10_000),
  buildClassDefinition("issuers", {
    kind: "Issuer",
    references: [
      { resource: { group: "example.com", resource: "certificates" }, path: "spec.issuer", defaultable: true },
    ],
  }),
  buildClassPolicy("dev", {
    namespaceSelector: { matchLabels: { environment: "dev" } },
    priorityClasses: { maxValue: 1000, default: "silver" },
    runtimeClasses: { denied: ["kata"], enforcement: "warn" },
    customClasses: { issuers: { allowed: ["internal"], default: "internal" } },
  }),
  buildClassGrant("launch", {
    namespaces: ["launch"],
    priorityClasses: ["gold"],
    expires: "2020-03-01T00:00:00Z",
    reason: "Launch",
  }),
);
const certificate = { apiVersion: "example.com/v1", kind: "Certificate", metadata: { name: "tls" }, spec: {} };
const cwd = writeFiles(createTemporaryDirectory(), {
  "policies/all.yaml": policies,
  "tests/manual.yaml": readDocExample("ci.md", "Write test cases"),
  "pod.yaml": toYamlDocuments(buildPod("other", { priorityClassName: "gold" })),
});
afterAll(() => rmSync(cwd, { recursive: true }));

const namespace = { name: "shop", labels: { environment: "dev" } };
const buildCase = (name, spec, result, fields = {}) => ({
  ...{ name, namespace, object: { apiVersion: "v1", kind: "Pod", spec }, expect: { result } },
  ...fields,
});
function runCases(cases, ...args) {
  const document = { apiVersion: "classgate.dev/v1alpha1", kind: "ClassTest", policy: ["policies"], cases };
  return runClassgate(["test", "-", ...args], { cwd, input: toYamlDocuments(document) });
}

describe("test", () => {
  test("confirms the worked example of docs/concepts.md", async () => {
    const directory = writeFiles(join(cwd, "concepts"), {
      "rules.yaml": readDocExample("concepts.md", "A worked example"),
      "classes.yaml": toYamlDocuments(
        buildPriorityClass("bronze", 100),
        { ...buildPriorityClass("silver", 1000), globalDefault: true },
        buildPriorityClass("gold", 10_000),
        buildPriorityClass("platinum", 100_000),
      ),
    });
    const tenant = { "capsule.clastix.io/tenant": "oil" };
    const production = { environment: "production" };
    const labels = { "oil-prod": { ...tenant, ...production }, "oil-dev": tenant, tools: production };
    const cases = [
      ["oil-prod", undefined, "allowed", "gold"],
      ["oil-dev", undefined, "allowed", "bronze"],
      ["tools", undefined, "allowed", "silver"],
      ["oil-prod", "silver", "allowed"],
      ["oil-dev", "silver", "denied"],
      ["oil-prod", "platinum", "allowed"],
      ["oil-dev", "platinum", "denied"],
    ].map(([name, priorityClassName, result, defaultClass]) =>
      buildCase(`${priorityClassName} in ${name}`, { ...(priorityClassName && { priorityClassName }) }, result, {
        namespace: { name, labels: labels[name] },
        at: "2030-01-01T00:00:00Z",
        expect: { result, ...(defaultClass && { defaults: { priorityClasses: defaultClass } }) },
      }),
    );
    const document = { apiVersion: "classgate.dev/v1alpha1", kind: "ClassTest", policy: [directory], cases };
    const { stdout } = await runClassgate(["test", "-"], { cwd, input: toYamlDocuments(document) });
    expect(stdout).toBe("Ran 7 cases: 7 passed, 0 failed.\n");
  });

  test("passes the manual's example, which check does not mistake for a workload", async () => {
    const [tested, checked] = await Promise.all([
      runClassgate(["test", "tests"], { cwd }),
      runClassgate(["check", "tests", "policies"], { cwd }),
    ]);
    expect(tested).toEqual({ code: 0, stdout: "Ran 2 cases: 2 passed, 0 failed.\n", stderr: "" });
    expect(checked.code, checked.stdout).toBe(0);
  });

  test("evaluates files, warnings, custom kinds and times, and keeps no labels between cases", async () => {
    const gold = { priorityClassName: "gold" };
    const launch = { ...namespace, name: "launch" };
    const issuerDefault = {
      result: "allowed",
      defaults: { customClasses: { issuers: "internal" }, priorityClasses: null },
    };
    const { code, stdout, stderr } = await runCases([
      buildCase("file", {}, "denied", { object: undefined, file: "pod.yaml" }),
      buildCase("no labels", gold, "allowed", { namespace: { name: "shop" } }),
      buildCase("warn", { runtimeClassName: "kata" }, "warned"),
      buildCase("custom default", {}, "", { object: certificate, expect: issuerDefault }),
      buildCase("custom denial", {}, "denied", { object: { ...certificate, spec: { issuer: "public" } } }),
      buildCase("before the expiry", gold, "allowed", { namespace: launch, at: "2020-02-01T00:00:00Z" }),
      buildCase("after the expiry", gold, "denied", { namespace: launch }),
    ]);
    expect([code, stdout + stderr]).toEqual([0, "Ran 7 cases: 7 passed, 0 failed.\n"]);
  });

  test("exits 1 on a mismatch, and escapes names in JUnit XML", async () => {
    const { code, stdout } = await runCases(
      [
        buildCase('<a> & "b"\u0007', { priorityClassName: "gold" }, "allowed"),
        buildCase("default", {}, "", { expect: { result: "allowed", defaults: { priorityClasses: "gold" } } }),
        buildCase("unknown class", { priorityClassName: "glod" }, "denied"),
      ],
      "-o",
      "junit",
    );
    expect(code).toBe(1);
    expect(stdout).toContain('<testsuites name="classgate" tests="3" failures="2" errors="1">');
    expect(stdout).toContain('name="&lt;a&gt; &amp; &quot;b&quot;\\u0007"');
    expect(stdout).toContain('<failure message="Expected allowed, but the result is denied.">');
    expect(stdout).toContain("Expected the default PriorityClass &quot;gold&quot;, but it is &quot;silver&quot;.");
  });

  test.for([
    [{ expect: { result: "refused" } }, "cases[0].expect.result: Invalid option"],
    [{ expect: { result: "allowed", default: {} } }, 'Unrecognized key: "default"'],
    [{ file: "pod.yaml" }, "set either object or file"],
    [{ object: { apiVersion: "v1", kind: "Pods" } }, "must be spelt Pod"],
    [{ expect: { result: "allowed", defaults: { customClasses: { other: "a" } } } }, "has no ClassDefinition"],
  ])("exits 2 for a case with %j", async ([fields, message]) => {
    const { code, stderr } = await runCases([buildCase("invalid", {}, "allowed", fields)]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

test("explain --policy names the rule that sets a custom kind's default", async () => {
  const shop = { apiVersion: "v1", kind: "Namespace", metadata: namespace };
  const args = ["explain", "-f", "-", "-n", "shop", "--policy", "policies"];
  const { code, stdout } = await runClassgate(args, { cwd, input: toYamlDocuments(shop, certificate) });
  expect([code, stdout]).toEqual([
    0,
    expect.stringContaining(
      'Issuer "internal" (spec.issuer): allowed\n  Origin: the default that ClassPolicy "dev" sets.',
    ),
  ]);
});

describe("grant --dry-run", () => {
  const runGrant = (flags: string) =>
    runClassgate(`grant launch --reason Launch --dry-run -o yaml ${flags}`.split(" "));

  test("has a flag for each kind", async () => {
    const flags = classKinds.map(({ kind }) => `-${kind.replace(/[A-Z]/g, "-$&").toLowerCase()} a`).join(" ");
    const { stdout, stderr } = await runGrant(
      `--namespace-label team=shop ${flags} --custom-class issuers=a --custom-class issuers=b --until 2999-03-01`,
    );
    expect(load(stdout), stderr).toEqual(
      buildClassGrant("launch", {
        namespaceSelector: { matchLabels: { team: "shop" } },
        ...Object.fromEntries(classKinds.map(({ key }) => [key, ["a"]])),
        customClasses: { issuers: ["a", "b"] },
        expires: "2999-03-01T00:00:00Z",
        reason: "Launch",
      }),
    );
  });

  test.for([
    ["--priority-class gold --for 1d", "one of -n, --tenant or --namespace-label is required"],
    ["-n shop --priority-class gold", "one of --for, --until or --permanent is required"],
    ["-n shop --priority-class gold --until 2020-01-01", "--until must end in the future"],
    ["-n shop --priority-class gold* --permanent", "must be a name, not a pattern"],
  ])("exits 2 for %s", async ([flags, message]) => {
    expect(await runGrant(flags)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  });
});
