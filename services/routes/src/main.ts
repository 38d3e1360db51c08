import type { Environment } from "@classgate/config";
import { KubeClient } from "@classgate/kube";
import { startWatchPolicySource, watchSettings } from "@classgate/policy-source";
import { runService } from "@classgate/service-host";
import { routes } from "./service.ts";

export function main(env: Environment): Promise<void> {
  return runService({
    name: routes.name,
    env,
    settings: { ...routes.settings, ...watchSettings },
    start(host) {
      const client = KubeClient.forService(env);
      // A standby watches the policy too, so that it is quick to take over.
      return host.run(routes, { client, source: startWatchPolicySource(host, client) });
    },
  });
}
