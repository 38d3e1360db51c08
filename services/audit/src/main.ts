import { createBusSink } from "@classgate/audit-publisher";
import { busSettings, startBusConnection } from "@classgate/bus";
import type { Environment } from "@classgate/config";
import { KubeClient } from "@classgate/kube";
import { sourceSettings, startBusPolicySource } from "@classgate/policy-source";
import { runService } from "@classgate/service-host";
import { auditService } from "./service.ts";
import { createSinks } from "./sinks/factories.ts";

export function main(env: Environment): Promise<void> {
  const { name, settings } = auditService;
  return runService({
    name,
    env,
    settings: { ...settings, ...busSettings, ...sourceSettings },
    async start(host) {
      const client = KubeClient.forService(env);
      const sinks = createSinks(host.config, client);
      const bus = await startBusConnection(host);
      const source = host.config.scanInterval > 0 ? startBusPolicySource(host, bus) : undefined;
      await host.run(auditService, { bus, client, sinks, audit: createBusSink(host, bus, name), source });
    },
  });
}
