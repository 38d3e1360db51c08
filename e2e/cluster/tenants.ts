import {
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Manifest,
} from "../harness/mod.ts";
import { waitUntilApplied } from "../harness/run-case.ts";
import type { Cluster } from "./cluster.ts";

/** Creates three classes, and the tenants oil and gas: each has a namespace of its name, and may not use gold. */
export async function createTenants({ api, settled }: Cluster): Promise<Manifest[]> {
  for (const [name, value] of Object.entries({ bronze: 10, silver: 100, gold: 1000 })) {
    await expectSuccess(api.create(buildPriorityClass(name, value)));
  }
  const stored = [];
  for (const name of ["oil", "gas"]) {
    stored.push(
      await expectSuccess(
        api.create(buildTenant(name, { priorityClasses: { allowed: ["silver"], default: "bronze" } })),
      ),
    );
    await expectSuccess(api.create(buildNamespace(name, name)));
    await settled("namespaces", name, Boolean);
  }
  return stored;
}

export async function createTenantsAndWait(cluster: Cluster): Promise<void> {
  for (const stored of await createTenants(cluster)) await waitUntilApplied(cluster.api, stored, cluster.settled);
}

/** Returns a pod that idles in Classgate's image, the only one that the cluster is sure to have. */
export function buildRunnablePod({ target }: Cluster, namespaceName: string, spec = {}, container = {}): Manifest {
  const containers = [{ name: "app", image: target.image, args: ["eval", "setInterval(() => {}, 1e6)"], ...container }];
  return buildPod(namespaceName, { containers, terminationGracePeriodSeconds: 1, ...spec });
}

/** Returns a pod that no scheduler handles. */
export function buildUnscheduledPod(namespaceName: string, priorityClassName?: string): Manifest {
  return buildPod(namespaceName, { priorityClassName, schedulerName: "none" });
}
