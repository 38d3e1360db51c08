import { ConfigError, parseConfig, setting } from "@classgate/config";
import { jobKindSchema } from "@classgate/policy";
import { expect, test } from "vitest";
import * as z from "zod";
import { sourceSettings } from "./policy-settings.ts";

const settings = {
  healthPort: setting.port().default(8080),
  debug: setting.flag().default(false),
  groups: setting.list(z.string().regex(/^\w+$/, "must be a word")).default([]),
  keyFile: setting.file().optional(),
  jobKinds: setting.list(jobKindSchema).optional(),
  ...sourceSettings,
};

test.each([
  [{}, { healthPort: 8080, debug: false, groups: [], tenantLabel: "capsule.clastix.io/tenant" }],
  [
    { CLASSGATE_HEALTH_PORT: " 90\n", CLASSGATE_DEBUG: "True" },
    { healthPort: 90, debug: true },
  ],
  [{ CLASSGATE_HEALTH_PORT: "", CLASSGATE_UNKNOWN: "x" }, { healthPort: 8080 }],
  [{ CLASSGATE_GROUPS: "a, b,,c," }, { groups: ["a", "b", "c"] }],
  [
    { CLASSGATE_JOB_KINDS: "pods.v1,jobsets.v1alpha2.jobset.x-k8s.io" },
    {
      jobKinds: [
        { resource: "pods", version: "v1", group: "" },
        { resource: "jobsets", version: "v1alpha2", group: "jobset.x-k8s.io" },
      ],
    },
  ],
])("%j is parsed", (env, expected) => {
  expect(parseConfig(settings, env)).toMatchObject(expected);
});

test.each([
  ["CLASSGATE_HEALTH_PORT", "tcp://10.0.0.1:80", "must be a port number"],
  ["CLASSGATE_DEBUG", "yes", "must be true or false"],
  ["CLASSGATE_GROUPS", "a,b c", "must be a word"],
  ["CLASSGATE_KEY_FILE", "/no/such/file", "must name a readable file"],
  ["CLASSGATE_TENANT_LABEL", "my team", "must be a label key"],
  ["CLASSGATE_JOB_KINDS", "Job", "must be like jobs.v1.batch or pods.v1"],
])("%s=%s is rejected, and the error names the variable", (variable, value, rule) => {
  expect(() => parseConfig(settings, { [variable]: value })).toThrow(
    new ConfigError(`${variable}="${value}": ${rule}`),
  );
});

test("one error names every invalid setting, and redacts a password in a URL", () => {
  const parse = () => parseConfig({ a: z.string(), url: z.never("no") }, { CLASSGATE_URL: "tls://me:secret@host" });
  expect(parse).toThrow('CLASSGATE_A must be set; CLASSGATE_URL="tls://…@host": no');
});
