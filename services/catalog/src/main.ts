import { busSettings, startBusConnection } from "@classgate/bus";
import type { Environment } from "@classgate/config";
import { KubeClient } from "@classgate/kube";
import { sourceSettings, startBusPolicySource } from "@classgate/policy-source";
import { runService } from "@classgate/service-host";
import { catalog } from "./service.ts";

export function main(env: Environment): Promise<void> {
  return runService({
    name: catalog.name,
    env,
    settings: { ...catalog.settings, ...busSettings, ...sourceSettings },
    start: (host) =>
      host.run(catalog, {
        client: KubeClient.forService(env),
        source: startBusPolicySource(host, startBusConnection(host)),
      }),
  });
}
