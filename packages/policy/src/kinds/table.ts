import { device } from "./device.ts";
import { gateway } from "./gateway.ts";
import { ingress } from "./ingress.ts";
import type { ClassKind, ClassResource } from "./kind.ts";
import { loadBalancer } from "./load-balancer.ts";
import { priority } from "./priority.ts";
import { runtime } from "./runtime.ts";
import { storage } from "./storage.ts";
import { volumeAttributes } from "./volume-attributes.ts";
import { workloadPriority } from "./workload-priority.ts";

export const classKinds: readonly ClassKind[] = [
  priority,
  runtime,
  storage,
  ingress,
  gateway,
  device,
  workloadPriority,
  volumeAttributes,
  loadBalancer,
];

export function findClassKind(resource: ClassResource): ClassKind;
export function findClassKind(resource: string): ClassKind | undefined;
export function findClassKind(resource: string): ClassKind | undefined {
  return classKinds.find((kind) => kind.resource === resource);
}
