/** Maps each path and resource to its handler. */

import { ruleResources } from "@classgate/policy";
import { QUOTA_PATH_SUFFIX } from "@classgate/quota";
import { createClassHandler } from "./classes.ts";
import { createClassesQueryHandler } from "./classes-query.ts";
import { clusterQueueHandlers } from "./cluster-queues.ts";
import { createDeletionHandler } from "./deletions.ts";
import type { HandlerDependencies } from "./dependencies.ts";
import { createNamespaceHandlers } from "./namespaces/handlers.ts";
import { createPolicyObjectHandler } from "./policy-objects.ts";
import { type AdmissionRequest, type Handler, isWriteRequest, type Stage } from "./review.ts";

const STAGES = ["mutate", "validate"] as const;

export interface WebhookEndpoint {
  readonly stage: Stage;
  readonly observe: boolean;
  readonly handle: Handler<AdmissionRequest>;
}

/** Returns the webhooks by path. Observe mode is in the path, so that changing the webhook configurations switches it. */
export function createWebhooks(dependencies: HandlerDependencies): Map<string, WebhookEndpoint> {
  const paths: [string, Stage, WebhookEndpoint["handle"]][] = [
    ["/mutate", "mutate", dispatchByOperation(dispatchByResource("mutate", dependencies))],
    [
      "/validate",
      "validate",
      withEditAnnouncement(
        dependencies,
        dispatchByOperation(dispatchByResource("validate", dependencies), createDeletionHandler(dependencies)),
      ),
    ],
    ["/validate-edit", "validate", createEditHandler(dependencies)],
    ["/classes", "mutate", dispatchByOperation(createClassesQueryHandler(dependencies))],
  ];
  for (const stage of STAGES) {
    const handle = dispatchByOperation(createClassHandler(stage, dependencies));
    paths.push([
      `/${stage}${QUOTA_PATH_SUFFIX}`,
      stage,
      (request, context) => handle(request, { ...context, isQuotaEntry: true }),
    ]);
  }
  // These are Kueue's own paths.
  for (const stage of dependencies.config.clusterQueues ? STAGES : []) {
    paths.push([
      `/${stage}-kueue-x-k8s-io-v1beta1-clusterqueue`,
      stage,
      dispatchByOperation(clusterQueueHandlers[stage]),
    ]);
  }
  return new Map(
    paths.flatMap(([path, stage, handle]): [string, WebhookEndpoint][] => [
      [path, { stage, observe: false, handle }],
      [`/observe${path}`, { stage, observe: true, handle }],
    ]),
  );
}

function dispatchByOperation(onWrite: Handler, onDelete?: WebhookEndpoint["handle"]): WebhookEndpoint["handle"] {
  return (request, context) => {
    if (isWriteRequest(request)) return onWrite(request, context);
    return onDelete && request.operation === "DELETE" ? onDelete(request, context) : {};
  };
}

function dispatchByResource(stage: Stage, dependencies: HandlerDependencies): Handler {
  const classHandler = createClassHandler(stage, dependencies);
  const handlersByResource = new Map<string, Handler>([["/namespaces", createNamespaceHandlers(dependencies)[stage]]]);
  for (const { group, resource } of ruleResources) {
    handlersByResource.set(
      `${group}/${resource}`,
      stage === "validate" ? createPolicyObjectHandler(resource, dependencies) : () => ({}),
    );
  }
  return (request, context) => {
    const { group, resource } = request.resource;
    return (handlersByResource.get(`${group}/${resource}`) ?? classHandler)(request, context);
  };
}

/** Returns a handler that only announces the edit. A request for a Namespace has that namespace's name in `namespace`. */
function createEditHandler({ announce }: HandlerDependencies): WebhookEndpoint["handle"] {
  return async (request) => {
    await announce?.(request);
    return {};
  };
}

/** Only a review names the user, so an edit is announced to the history before the API server stores it. */
function withEditAnnouncement(
  { announce }: HandlerDependencies,
  handle: WebhookEndpoint["handle"],
): WebhookEndpoint["handle"] {
  if (!announce) return handle;
  const handleAndAnnounce: WebhookEndpoint["handle"] = async (request, context) => {
    const response = await handle(request, context);
    if (!response.status) await announce(request);
    return response;
  };
  // Policy is cluster-scoped.
  return (request, context) => (request.namespace ? handle : handleAndAnnounce)(request, context);
}
