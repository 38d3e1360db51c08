import type { AuditSink } from "@classgate/audit-publisher";
import { startController } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import type { ServiceDefinition } from "@classgate/service-host";
import { CheckpointStore } from "./checkpoint-store.ts";
import { PreemptionRecorder, preemptionSettings } from "./recorder.ts";

/** Records preemptions in an installation that has no audit service. */
export const preemptionService: ServiceDefinition<typeof preemptionSettings, { client: KubeClient; audit: AuditSink }> =
  {
    name: "preemptions",
    settings: preemptionSettings,
    start({ service, client, audit }) {
      const { namespace } = service.config;
      const recorder = new PreemptionRecorder(service, client, audit);
      startController(service, {
        client,
        lease: { namespace, name: "classgate-preemptions" },
        lead: (term) => recorder.run(term, new CheckpointStore(client, namespace)),
      });
    },
  };
