// A kubelet runs a static pod from a local file, and creates a mirror pod only to show it in the API. Denying or
// mutating the mirror pod would not change what runs, and would hide it from scans.
import { includesResource } from "../governed.ts";
import { asString, getValueAt } from "../json.ts";
import { pods } from "../kinds/api-resources.ts";
import type { ClassRequest } from "./result.ts";

export const MIRROR_POD_ANNOTATION = "kubernetes.io/config.mirror";
export const NODE_USER_PREFIX = "system:node:";
export const NODES_GROUP = "system:nodes";

/** True for any pod with the annotation. Every client can set it, so admission also needs `isMirrorPodCreation`. */
export function isMirrorPod(request: ClassRequest): boolean {
  const annotation = getValueAt(request.object, ["metadata", "annotations", MIRROR_POD_ANNOTATION]);
  return typeof annotation === "string" && includesResource([pods], request);
}

/** True if a node creates a mirror pod that is bound to itself. */
export function isMirrorPodCreation(request: ClassRequest): boolean {
  const { operation, object, userInfo } = request;
  return (
    operation === "CREATE" &&
    userInfo?.groups?.includes(NODES_GROUP) === true &&
    userInfo.username === NODE_USER_PREFIX + asString(getValueAt(object, ["spec", "nodeName"])) &&
    isMirrorPod(request)
  );
}
