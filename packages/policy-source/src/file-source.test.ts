import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { loadFileSource } from "./file-source.ts";

async function writePolicyFile(text: string): Promise<string> {
  const directory = await mkdtemp(join(tmpdir(), "classgate-"));
  onTestFinished(() => rm(directory, { recursive: true }));
  await writeFile(join(directory, "policy.yaml"), text);
  return join(directory, "policy.yaml");
}

test("files produce the policy that applying them would, with a byte order mark and CRLF too", async () => {
  const text = `\uFEFF---
{apiVersion: v1, kind: Namespace, metadata: {name: oil-dev, labels: {team: oil}}}
---
# nothing
---
kind: List
items:
- {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: oil}, spec: {}}
- {apiVersion: example.com/v1, kind: Tenant, metadata: {name: unrelated}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: gold}, value: 7}
`;
  const { policy } = await loadFileSource([await writePolicyFile(text.replaceAll("\n", "\r\n"))], {
    tenantLabel: "team",
  });
  expect(policy.listNamespaces()).toEqual([
    { name: "oil-dev", tenant: "oil", labels: { team: "oil", "kubernetes.io/metadata.name": "oil-dev" } },
  ]);
  expect(policy.listTenants().map(({ name }) => name)).toEqual(["oil"]);
  expect(policy.listClasses("priorityclasses")).toMatchObject([{ name: "gold", value: 7 }]);
});

test("the error for invalid YAML names the file and the line", async () => {
  await expect(loadFileSource([await writePolicyFile("a: 1\n\tb: 2\n")])).rejects.toThrow(/policy\.yaml" \(2:/);
});
