import { asObject, pods, quantityToNumber } from "@classgate/policy";
import { getPodRequests, parseAmounts } from "@classgate/quota";
import type { ScannedObject } from "@classgate/scanner";

/** CPU in millicores, and the others in bytes. */
export interface ResourceRequests {
  milliCpu: number;
  memory: number;
  storage: number;
}

/** Returns the resource requests of a pod or a claim, and zeros for other objects. */
export function getResourceRequests({
  group,
  resource,
  object,
}: Pick<ScannedObject, "group" | "resource" | "object">): ResourceRequests {
  if (group !== "") return { milliCpu: 0, memory: 0, storage: 0 };
  const requests =
    resource === pods.resource
      ? getPodRequests(object)
      : parseAmounts(asObject(asObject(object.spec).resources).requests);
  const getRequest = (name: string, scale = 1n): number =>
    Math.round(quantityToNumber((requests.get(name) ?? 0n) * scale));
  return { milliCpu: getRequest("cpu", 1000n), memory: getRequest("memory"), storage: getRequest("storage") };
}
