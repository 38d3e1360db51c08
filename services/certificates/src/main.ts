import type { Environment } from "@classgate/config";
import { KubeClient } from "@classgate/kube";
import { runService } from "@classgate/service-host";
import { certificates } from "./service.ts";

export function main(env: Environment): Promise<void> {
  const { name, settings } = certificates;
  return runService({
    name,
    env,
    settings,
    start: (host) => host.run(certificates, { client: KubeClient.forService(env) }),
  });
}
