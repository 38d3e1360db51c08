import { busSettings, startBusConnection } from "@classgate/bus";
import type { Environment } from "@classgate/config";
import { KubeClient } from "@classgate/kube";
import { runService } from "@classgate/service-host";
import { watcher } from "./service.ts";

export function main(env: Environment): Promise<void> {
  return runService({
    name: watcher.name,
    env,
    settings: { ...watcher.settings, ...busSettings },
    start: async (host) =>
      host.run(watcher, { client: KubeClient.forService(env), bus: await startBusConnection(host) }),
  });
}
