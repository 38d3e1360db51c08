import { busSettings, startBusConnection } from "@classgate/bus";
import type { Environment } from "@classgate/config";
import { runService } from "@classgate/service-host";
import { policyCache } from "./service.ts";

export function main(env: Environment): Promise<void> {
  return runService({
    name: policyCache.name,
    env,
    settings: { ...policyCache.settings, ...busSettings },
    start: async (host) => host.run(policyCache, { bus: await startBusConnection(host) }),
  });
}
