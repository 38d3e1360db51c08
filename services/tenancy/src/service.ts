import { startController } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import { listMissingDefinitions, ruleResources } from "@classgate/policy";
import type { WatchSource } from "@classgate/policy-source";
import type { ServiceDefinition } from "@classgate/service-host";
import { Counter, Gauge } from "prom-client";
import { ClusterCache } from "./cluster-cache.ts";
import type { ObjectDetails } from "./details.ts";
import { TenancyReconciler } from "./reconciler.ts";
import { settings } from "./settings.ts";

export { extractTenancyDetails } from "./details.ts";

export interface TenancyDependencies {
  readonly client: KubeClient;
  /** Created with `details: extractTenancyDetails`. A standby watches too, so it takes over without a list. */
  readonly source: WatchSource<ObjectDetails>;
}

const WRITTEN_RESOURCES = [
  "rolebindings",
  ...ruleResources.flatMap(({ resource }) => (resource === "classquotas" ? [] : resource)),
];

/** Writes the status of Tenants, ClassPolicies, ClassGrants and ClassDefinitions, and owners' RoleBindings. */
export const tenancy: ServiceDefinition<typeof settings, TenancyDependencies> = {
  name: "tenancy",
  settings,
  async start({ service, client, source }) {
    const { config, log, registry } = service;
    const writes = new Counter({
      name: "classgate_tenancy_writes_total",
      help: "Writes of RoleBindings and of status.",
      labelNames: ["resource", "result"],
      registers: [registry],
    });
    for (const resource of WRITTEN_RESOURCES)
      for (const result of ["ok", "failed"]) writes.inc({ resource, result }, 0);
    new Gauge({
      name: "classgate_invalid_rules",
      help: "Stored Tenants, ClassPolicies and ClassGrants that fail validation.",
      labelNames: ["resource"],
      registers: [registry],
      collect() {
        for (const { resource } of ruleResources) {
          this.set({ resource }, source.policy.list(resource).filter(({ problems }) => problems.length > 0).length);
        }
      },
    });
    new Gauge({
      name: "classgate_missing_definitions",
      help: "Tenants and ClassPolicies with a block for a ClassDefinition that does not exist.",
      labelNames: ["definition"],
      registers: [registry],
      collect() {
        const { policy } = source;
        this.reset();
        for (const entry of [...policy.listTenants(), ...policy.list("classpolicies")])
          for (const definition of listMissingDefinitions(policy, entry)) this.inc({ definition });
      },
    });
    const countWrite = async (resource: string, write: Promise<unknown>): Promise<void> => {
      write.then(
        () => writes.inc({ resource, result: "ok" }),
        () => writes.inc({ resource, result: "failed" }),
      );
      await write;
    };

    const cluster = new ClusterCache({ source, client, log, ...config });
    service.spawn((signal) => cluster.run(signal));
    await cluster.waitForSync();

    startController(service, {
      client,
      lease: { namespace: config.namespace, name: "classgate-tenancy" },
      backlogGauge: {
        name: "classgate_tenancy_backlog",
        help: "Namespaces whose RoleBindings, and objects whose status, wait to be reconciled.",
        queues: WRITTEN_RESOURCES,
      },
      lead: (term) => new TenancyReconciler({ cluster, client, config, log, term, countWrite }).run(),
    });
  },
};
