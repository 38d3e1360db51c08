import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type ApiClient, expectSuccess, type Manifest } from "./api-client.ts";
import { moveBlocksToAnnotation } from "./capsule.ts";
import { parseManifests } from "./chart.ts";
import type { Values } from "./options.ts";
import { getPackageRoot } from "./package-root.ts";

/** The admission result of a pod. */
export interface PodSubmission {
  denialMessage: string | undefined;
  spec: { priorityClassName?: string; priority?: number };
  warnings: readonly string[];
}

const exampleLabel = "capsule.clastix.io/tenant";

/** Returns the files of the classes, Tenants and namespaces of deploy/examples/tenants, in creation order. */
export function listExampleFiles(): string[] {
  return ["classes", "tenants", "namespaces"].map((name) =>
    join(getPackageRoot(), "deploy/examples/tenants", `${name}.yaml`),
  );
}

export function readExamples(): Promise<Manifest[][]> {
  return Promise.all(listExampleFiles().map(async (file) => parseManifests(await readFile(file, "utf8"))));
}

/** Creates the examples, as they would be written for an installation with these values. */
export async function installExamples(api: ApiClient, { global = {} }: Values = {}): Promise<void> {
  const adaptManifest = (manifest: Manifest): Manifest => {
    if (manifest.kind === "Tenant" && global.besideCapsule) return moveBlocksToAnnotation(manifest);
    if (manifest.kind !== "Namespace") return manifest;
    const { [exampleLabel]: tenant, ...others } = manifest.metadata.labels ?? {};
    const labels = { ...others, [global.tenantLabel ?? exampleLabel]: tenant };
    return { ...manifest, metadata: { ...manifest.metadata, labels } };
  };
  for (const manifests of await readExamples()) {
    await Promise.all(manifests.map((manifest) => expectSuccess(api.create(adaptManifest(manifest)))));
  }
}

export function buildDeniedPod(): Manifest {
  return buildExamplePod("greedy", { priorityClassName: "platinum" });
}

function buildExamplePod(name: string, spec: object = {}): Manifest {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace: "oil-production" },
    spec: { containers: [{ name, image: "nginx" }], ...spec },
  };
}

export async function createPod(api: ApiClient, pod: Manifest): Promise<PodSubmission> {
  const response = await api.create(pod);
  const { warnings } = response;
  if (response.status === 403) return { denialMessage: response.body.message, spec: pod.spec, warnings };
  return { denialMessage: undefined, spec: (await expectSuccess(response)).spec, warnings };
}

/** Submits a pod with no class and one with a forbidden class, and returns the lines that describe the results. */
export async function runDemo(submit: (pod: Manifest) => Promise<PodSubmission>): Promise<string[]> {
  const plain = await submit(buildExamplePod("plain"));
  const greedy = await submit(buildDeniedPod());
  const admittedText = plain.spec.priorityClassName ? "defaulted" : "admitted as it was";
  return [
    ...formatSubmission(`Pod "plain" in namespace oil-production named no PriorityClass`, plain, admittedText),
    ...formatSubmission(`Pod "greedy" asked for platinum`, greedy, "admitted"),
  ];
}

function formatSubmission(
  prefix: string,
  { denialMessage, spec, warnings }: PodSubmission,
  admittedText: string,
): string[] {
  const result = denialMessage ?? `priorityClassName: ${spec.priorityClassName ?? "none"}, priority: ${spec.priority}`;
  const details = [result, ...warnings.map((warning) => `Warning: ${warning}`)];
  return [`${prefix}, and was ${denialMessage ? "denied" : admittedText}:`, ...details.map((line) => `  ${line}`)];
}
