// A container can request a device as an extended resource. The scheduler then creates the ResourceClaim, whose denial
// would leave the pod Pending with no error for the client. So the pod is evaluated in place of that claim.
import { formatFieldPath } from "../fields/path.ts";
import { asObject, type Path, visitValuesAt } from "../json.ts";
import { DEVICE_RESOURCE_PREFIX, RESOURCE_LISTS } from "../kinds/device.ts";
import { parseQuantity } from "../quantity.ts";
import type { Resolution } from "../resolve/resolution.ts";
import type { FieldReference } from "./class-fields.ts";

/** Returns each distinct extended resource that `pod`, a pod or a pod template at `root`, requests. */
export function extractExtendedResources(pod: unknown, root: Path): FieldReference[] {
  const references = new Map<string, FieldReference>();
  for (const pattern of RESOURCE_LISTS) {
    visitValuesAt(pod, pattern, (list, path) => {
      for (const [name, quantity] of Object.entries(asObject(list))) {
        if (!name.includes("/") || references.has(name) || parseQuantity(quantity) === 0n) continue;
        references.set(name, { field: formatFieldPath([...root, ...path, name]), name });
      }
    });
  }
  return [...references.values()];
}

/** Returns the DeviceClass that provides `resource`. Undefined if there is none, as for a device plugin's resource. */
export function findDeviceClassName({ classes }: Pick<Resolution, "classes">, resource: string): string | undefined {
  if (resource.startsWith(DEVICE_RESOURCE_PREFIX)) return resource.slice(DEVICE_RESOURCE_PREFIX.length);
  return classes.findByExtendedResource(resource)?.name;
}
