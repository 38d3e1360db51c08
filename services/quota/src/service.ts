import { startController } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import { classQuotas } from "@classgate/policy";
import type { PolicySource } from "@classgate/policy-source";
import { classQuotaLedgers } from "@classgate/quota";
import type { ServiceDefinition } from "@classgate/service-host";
import * as z from "zod";
import { runController } from "./controller.ts";
import { QuotaMetrics } from "./metrics.ts";

export interface QuotaDependencies {
  readonly client: KubeClient;
  readonly source: Pick<PolicySource, "policy" | "onChange">;
}

const settings = { namespace: z.string() };

/** Counts the pods and claims of each ClassQuota, and writes its ledgers and its status. */
export const quota: ServiceDefinition<typeof settings, QuotaDependencies> = {
  name: "quota",
  settings,
  async start({ service, client, source }) {
    const { config, log, registry } = service;
    const metrics = new QuotaMetrics(registry);
    startController(service, {
      client,
      lease: { namespace: config.namespace, name: "classgate-quota" },
      backlogGauge: {
        name: "classgate_quota_backlog",
        help: "Ledgers and ClassQuota statuses that wait to be reconciled.",
        queues: [classQuotaLedgers.resource, classQuotas.resource],
      },
      lead: (term) => runController({ client, source, log, namespace: config.namespace, metrics, term }),
    });
  },
};
