import { getClusterQueuePatch, validateClusterQueue } from "@classgate/cluster-queue";
import { createValidationResponse, type Handlers } from "./review.ts";

/** Defaults and validates a ClusterQueue as Kueue's own webhooks do. */
export const clusterQueueHandlers: Handlers = {
  mutate: ({ operation, object }, { observe }) =>
    operation === "CREATE" && !observe ? { patch: getClusterQueuePatch(object) } : {},
  validate(request, context) {
    const oldObject = request.operation === "UPDATE" ? request.oldObject : undefined;
    return createValidationResponse(request, context, validateClusterQueue(request.object, oldObject));
  },
};
