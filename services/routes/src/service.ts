import { Latch } from "@classgate/async";
import { startController } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import type { PolicySource } from "@classgate/policy-source";
import { REPORT_NAME } from "@classgate/routes";
import type { ServiceDefinition } from "@classgate/service-host";
import * as z from "zod";
import { leadRoutes } from "./controller.ts";
import { createMetrics } from "./metrics.ts";

const settings = { namespace: z.string() };

export interface RoutesDependencies {
  readonly client: KubeClient;
  /** It must come from the API server: whoever could feed it could open any namespace. */
  readonly source: PolicySource;
}

/** Keeps the webhook entries, the guard on selected labels and native defaults in step with the policy. */
export const routes: ServiceDefinition<typeof settings, RoutesDependencies> = {
  name: "routes",
  settings,
  start({ service, client, source }) {
    const { log, config, registry } = service;
    const { namespace } = config;
    const metrics = createMetrics(registry, source);
    startController(service, {
      client,
      lease: { namespace, name: REPORT_NAME },
      // A replica with no policy must not take the Lease from one that has.
      async waitUntilReady(signal) {
        const changed = new Latch();
        const unsubscribe = source.onChange(() => changed.open());
        while (!source.ready && !signal.aborted) await changed.wait(signal);
        unsubscribe();
      },
      lead: (term) => leadRoutes({ client, source, log, namespace, metrics }, term),
    });
  },
};
