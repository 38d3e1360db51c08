import type { Environment } from "@classgate/config";
import { KubeClient } from "@classgate/kube";
import { startWatchPolicySource, watchSettings } from "@classgate/policy-source";
import { runService } from "@classgate/service-host";
import { extractTenancyDetails, tenancy } from "./service.ts";

export function main(env: Environment): Promise<void> {
  return runService({
    name: tenancy.name,
    env,
    settings: { ...tenancy.settings, ...watchSettings },
    start(host) {
      const client = KubeClient.forService(env);
      return host.run(tenancy, {
        client,
        source: startWatchPolicySource(host, client, { details: extractTenancyDetails }),
      });
    },
  });
}
