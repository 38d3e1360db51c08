import { readFile } from "node:fs/promises";
import type { AuditSink } from "@classgate/audit-publisher";
import type { KubeClient } from "@classgate/kube";
import { getNamespaceGroup, isResource } from "@classgate/policy";
import type { PolicySource } from "@classgate/policy-source";
import { type CertificateSource, type ServiceDefinition, serveHttps } from "@classgate/service-host";
import { rejectPodCallers } from "./callers/mod.ts";
import type { HandlerDependencies } from "./dependencies.ts";
import { AdmissionMetrics } from "./metrics.ts";
import { LedgerClient } from "./quotas/ledger-client.ts";
import { createAuditRecorder } from "./recorder.ts";
import { createCacheRefresher } from "./refresh.ts";
import { createFirstCallFilter } from "./repeated-calls.ts";
import { createReviewListener } from "./server.ts";
import { settings } from "./settings.ts";
import { createWebhooks } from "./webhooks.ts";

export interface AdmissionDependencies {
  readonly source: PolicySource;
  readonly audit: AuditSink;
  readonly certificate: CertificateSource;
  /** Returns a client with its own connections, for distinguishing pods from the API server. Unset without a cluster. */
  readonly createClient?: () => KubeClient;
  readonly announce?: HandlerDependencies["announce"];
}

/** Serves the admission webhooks from the policy cache. */
export const admission: ServiceDefinition<typeof settings, AdmissionDependencies> = {
  name: "admission",
  settings,
  async start({ service, source, audit, certificate, createClient, announce }) {
    const { config, log } = service;
    if (config.debug) {
      service.health.get("/policy/:resource/:name", (c) => {
        const { resource, name } = c.req.param();
        const entry = isResource(resource) && source.policy.get(resource, name);
        return entry ? c.json(entry) : c.notFound();
      });
    }

    const metrics = new AdmissionMetrics(service.registry);
    const publish = createAuditRecorder(audit, config, source);
    const filterFirstCall = createFirstCallFilter();
    const client = createClient?.();
    const webhooks = createWebhooks({
      config,
      source,
      announce,
      client,
      ledgers: client && new LedgerClient(client),
      refresh: createCacheRefresher(source, metrics),
      record(request, result, context) {
        const firstCall = filterFirstCall(request, result);
        if (!firstCall) return;
        const labels = source.policy.getNamespace(request.namespace)?.labels;
        const group = getNamespaceGroup(labels, config.groupLabel ?? config.tenantLabel);
        metrics.recordFindings(result, group);
        publish(request, result, context, firstCall.key, group);
      },
    });
    const { clientCaFile } = config;
    const clients = clientCaFile ? { getCaBundle: () => readFile(clientCaFile, "utf8"), required: true } : undefined;
    const listener = createReviewListener(webhooks, metrics, log);
    // A client certificate authenticates the API server, which makes the check of addresses unnecessary.
    const checksCallers = createClient && !clients && !config.answerPods;
    const respond = checksCallers ? rejectPodCallers(service, createClient, listener) : listener;
    await serveHttps(service, respond, { certificate, clients });
  },
};
