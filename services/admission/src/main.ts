import { createBusSink } from "@classgate/audit-publisher";
import { busSettings, startBusConnection } from "@classgate/bus";
import type { Environment } from "@classgate/config";
import { KubeClient } from "@classgate/kube";
import { createEditAnnouncer } from "@classgate/policy-history";
import { failoverSettings, startFailoverPolicySource } from "@classgate/policy-source";
import { createFileCertificateSource, httpsSettings, runService } from "@classgate/service-host";
import { admission } from "./service.ts";

export function main(env: Environment): Promise<void> {
  return runService({
    name: admission.name,
    env,
    settings: { ...admission.settings, ...busSettings, ...failoverSettings, ...httpsSettings },
    async start(host) {
      const client = KubeClient.forService(env);
      // Startup does not wait for NATS, which may be permanently unavailable.
      const bus = startBusConnection(host);
      await host.run(admission, {
        source: startFailoverPolicySource(host, bus, client),
        audit: createBusSink(host, bus, admission.name),
        certificate: createFileCertificateSource(host.config),
        createClient: () => KubeClient.forService(env),
        announce: createEditAnnouncer(host, bus),
      });
    },
  });
}
