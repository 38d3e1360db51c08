import {
  buildClassPolicy,
  buildNamespace,
  createUniqueName,
  expectSuccess,
  type Manifest,
  pipeline,
  type Sandbox,
  startTestSandbox,
  waitForCacheSync,
} from "../harness/mod.ts";
import { reportCrd } from "../harness/report-crd.ts";
import { useSharedSandbox } from "../harness/shared-sandbox.ts";
import { buildStubCrd } from "../harness/stub-crds.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import { classTypes, parseType, shippedCases, shippedNames } from "./shipped-cases.ts";

function buildCrds(): Manifest[] {
  const types = new Set(shippedCases.map(({ apiVersion, kind }) => `${apiVersion}/${kind}`));
  const customTypes = [...types].filter((type) => !/\/(Pod|Ingress)$/.test(type));
  return [
    reportCrd,
    ...customTypes.map((type) => buildStubCrd(parseType(type), "Namespaced")),
    ...Object.values(classTypes).map((type) => buildStubCrd(parseType(type), "Cluster")),
  ];
}

/** Returns a class of the shipped `definition`, with the label `audience`. */
export function buildClass(definition: string, name: string, audience: string): Manifest {
  const { apiVersion, kind } = parseType(classTypes[definition]);
  return { apiVersion, kind, metadata: { name, labels: { audience } }, spec: { credential: "private" } };
}

async function startDefinitionsSandbox(): Promise<Sandbox> {
  const sandbox = await startTestSandbox({
    services: [...pipeline, "routes", "tenancy", "catalog", "audit"],
    controllers: true,
    manifests: buildCrds(),
    values: { global: { classDefinitions: shippedNames } },
  });
  for (const definition of Object.keys(classTypes)) {
    await expectSuccess(sandbox.api.create(buildClass(definition, "restricted", "platform")));
    await expectSuccess(sandbox.api.create(buildClass(definition, "shared", "tenants")));
  }
  for (const definition of Object.keys(classTypes))
    await waitForCacheSync(sandbox, `customclasses_${definition}`, "shared");
  return sandbox;
}

/** The sandbox has every shipped definition, and for each class resource the classes `shared` and `restricted`. */
export function useDefinitionsSandbox(): () => Sandbox {
  return useSharedSandbox("definitions", startDefinitionsSandbox);
}

/** A block that allows the class `shared`. */
export const tenantsBlock = { matchLabels: { audience: "tenants" } };

export function buildNamespacePolicy(namespace: string, customClasses: object): Manifest {
  const namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": namespace } };
  return buildClassPolicy(namespace, { namespaceSelector, customClasses });
}

export async function applyNamespacePolicy(sandbox: Sandbox, namespace: string, customClasses: object): Promise<void> {
  await expectSuccess(sandbox.api.create(buildNamespacePolicy(namespace, customClasses)));
  await waitForCacheSync(sandbox, "classpolicies", namespace);
  await waitForRoutes(sandbox);
}

export async function createNamespace(sandbox: Sandbox): Promise<string> {
  const name = createUniqueName("shop");
  await expectSuccess(sandbox.api.create(buildNamespace(name)));
  return name;
}
