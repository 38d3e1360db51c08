import type { KubeClient } from "@classgate/kube";
import type { PolicySource } from "@classgate/policy-source";
import { httpsSettings, registerSampledGauge, type ServiceDefinition, serveMutualTls } from "@classgate/service-host";
import { Counter } from "prom-client";
import { createApp } from "./app.ts";
import { createClusterAuthenticator } from "./auth/cluster.ts";
import { Catalog } from "./catalog.ts";
import { ServedKinds } from "./kinds.ts";
import { createPolicyRefresher } from "./refresh.ts";
import { WatchServer } from "./watch.ts";

/** Serves each caller the classes that they may use, as the Kubernetes API would. */
export const catalog: ServiceDefinition<typeof httpsSettings, { client: KubeClient; source: PolicySource }> = {
  name: "catalog",
  settings: httpsSettings,
  async start({ service, client, source }) {
    const { log, registry } = service;
    const requests = new Counter({
      name: "classgate_catalog_requests_total",
      help: "Requests served, by HTTP status. A watch is counted when it ends.",
      labelNames: ["code"],
      registers: [registry],
    });
    const { getCaBundle, authenticate } = await createClusterAuthenticator(service, client);
    const views = new Catalog(source);
    const watches = new WatchServer(views, service.draining);
    registerSampledGauge(registry, "classgate_catalog_watches", "Open watches.", () => watches.openCount);

    const app = createApp({
      catalog: views,
      kinds: new ServedKinds(source, client),
      watches,
      log,
      authenticate,
      isReady: () => source.ready,
      refreshPolicy: createPolicyRefresher(source),
      countResponse: (code) => requests.inc({ code }),
    });
    await serveMutualTls(service, app, { getCaBundle, required: false });
  },
};
