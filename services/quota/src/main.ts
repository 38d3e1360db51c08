import type { Environment } from "@classgate/config";
import { KubeClient } from "@classgate/kube";
import { startWatchPolicySource, watchSettings } from "@classgate/policy-source";
import { runService } from "@classgate/service-host";
import { quota } from "./service.ts";

export function main(env: Environment): Promise<void> {
  return runService({
    name: quota.name,
    env,
    settings: { ...quota.settings, ...watchSettings },
    start(host) {
      const client = KubeClient.forService(env);
      return host.run(quota, { client, source: startWatchPolicySource(host, client) });
    },
  });
}
