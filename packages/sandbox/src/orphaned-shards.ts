import { expectSuccess, type Manifest } from "./api-client.ts";
import type { ControlPlane } from "./control-plane.ts";
import { waitUntil } from "./wait-until.ts";

const API_VERSION = "admissionregistration.k8s.io/v1";
const KINDS = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

/**
 * Waits until the webhook configurations whose owner was deleted are gone. In a sandbox without kube-controller-manager,
 * it deletes them as the garbage collector would.
 */
export async function collectOrphanedShards({ api, controllerManager }: ControlPlane): Promise<void> {
  for (const kind of KINDS) {
    const areCollected = async (): Promise<boolean> => {
      const { items } = (await expectSuccess(api.list(API_VERSION, kind))) as { items: Manifest[] };
      const uids = new Set(items.map(({ metadata }) => metadata.uid));
      const orphans = items.filter(({ metadata }) =>
        metadata.ownerReferences?.some((owner: Manifest) => owner.kind === kind && !uids.has(owner.uid)),
      );
      if (!controllerManager.running)
        await Promise.all(orphans.map(({ metadata }) => api.delete({ apiVersion: API_VERSION, kind, metadata })));
      return orphans.length === 0;
    };
    await waitUntil(areCollected, { what: `the deletion of each ${kind} that has no owner`, signal: api.closed });
  }
}
