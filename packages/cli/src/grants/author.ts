import type { KubeClient, KubeObject, k8s } from "@classgate/kube";
import { asObject } from "@classgate/policy";

/** `classgate grant` sets it. Anyone who may write a ClassGrant can too, so only the audit stream is evidence. */
export const CREATED_BY_ANNOTATION = "classgate.dev/created-by";

/** Returns the name under which the API server authenticates `client`. Every authenticated user may ask. */
export async function readUsername(client: KubeClient): Promise<string | undefined> {
  const body = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" };
  const review = await client.call<k8s.V1SelfSubjectReview>("POST", `/apis/${body.apiVersion}/selfsubjectreviews`, {
    body,
  });
  return review.status?.userInfo?.username;
}

/** Returns the user that the annotation of `grant` names, and the field manager that owns its `spec.reason`. */
export function getGrantAuthor({ metadata }: KubeObject): { createdBy: string | null; fieldManager: string | null } {
  const owner = metadata.managedFields?.find(({ fieldsV1 }) => "f:reason" in asObject(asObject(fieldsV1)["f:spec"]));
  return { createdBy: metadata.annotations?.[CREATED_BY_ANNOTATION] ?? null, fieldManager: owner?.manager ?? null };
}
