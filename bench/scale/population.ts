import {
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Manifest,
  type Sandbox,
} from "../../e2e/harness/mod.ts";
import { createRange } from "../../e2e/harness/range.ts";
import { formatNamespaceName } from "../reviews.ts";

export interface ClusterSize {
  namespaces: number;
  tenants: number;
  classes: number;
}

/** Returns the size of the largest clusters, multiplied by `factor`. */
export function getClusterSize(factor: number): ClusterSize {
  const scaleCount = (count: number) => Math.max(10, Math.round(count * factor));
  return { namespaces: scaleCount(10_000), tenants: scaleCount(2000), classes: scaleCount(200) };
}

/** Every Tenant selects the label `shared=yes`, so labelling one class changes what all of them may use. */
export function createScaleTenant(index: number, size: ClusterSize, extraClass = "spare"): Manifest {
  const getClassName = (offset: number) => `class-${(index + offset) % size.classes}`;
  return buildTenant(`tenant-${index}`, {
    owners: [{ kind: "Group", name: `owners-${index}` }],
    priorityClasses: {
      allowed: [getClassName(1), getClassName(2), extraClass],
      allowedRegex: `^tenant-${index}-(batch|web)-[a-z]+$`,
      matchLabels: { shared: "yes" },
      default: getClassName(0),
    },
  });
}

export const getNamespaceName = (index: number) => formatNamespaceName("n", index);

export function createScaleNamespace(index: number, size: ClusterSize): Manifest {
  const labels = { environment: index % 3 ? "dev" : "production", "example.com/cost-centre": `cc-${index % 97}` };
  return buildNamespace(getNamespaceName(index), `tenant-${index % size.tenants}`, labels);
}

export function generateObjects(size: ClusterSize): Record<"priorityclasses" | "tenants" | "namespaces", Manifest[]> {
  return {
    priorityclasses: createRange(size.classes, (index) =>
      buildPriorityClass(`class-${index}`, index, { shared: index % 10 ? "no" : "yes" }),
    ),
    tenants: createRange(size.tenants, (index) => createScaleTenant(index, size)),
    namespaces: createRange(size.namespaces, (index) => createScaleNamespace(index, size)),
  };
}

export async function populateCluster(sandbox: Sandbox, size: ClusterSize): Promise<void> {
  for (const objects of Object.values(generateObjects(size))) {
    await forEachConcurrently(objects, 16, (object) => expectSuccess(sandbox.api.create(object)));
  }
}

export async function forEachConcurrently<T>(
  items: readonly T[],
  concurrency: number,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();
  await Promise.all(
    Array.from({ length: concurrency }, async () => {
      for (const item of queue) await work(item);
    }),
  );
}
