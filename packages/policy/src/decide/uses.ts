import { defaultJobKinds } from "../governed.ts";
import type { ClassKind } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";
import { extractClassReferences } from "./class-references.ts";
import { findDeviceClassName } from "./extended-resources.ts";
import type { Manifest } from "./manifest.ts";
import { getResourceLayout } from "./resource-layout.ts";

export interface ClassUse {
  readonly kind: ClassKind;
  readonly field: string;
  /** Null where the object leaves the class to a default. */
  readonly name: string | null;
  readonly inTemplate: boolean;
  /** True if a queued job names no PriorityClass, so that Kueue ranks it by the cluster default. */
  readonly ranksJob: boolean;
}

/** Returns the classes that `manifest` and its templates name, whether or not any rule applies to them. */
export function listClassUses(policy: PolicyStore, manifest: Manifest): ClassUse[] {
  const references = extractClassReferences(
    getResourceLayout(policy, manifest, manifest.jobKinds ?? defaultJobKinds),
    manifest.object,
  );
  return references.flatMap(({ kind, field, name: written, isExtendedResource, inTemplate, ranksJob = false }) => {
    const name = isExtendedResource
      ? findDeviceClassName({ classes: policy.getClassList(kind.resource) }, written as string)
      : written;
    return name === null || typeof name === "string" ? [{ kind, field, name, inTemplate, ranksJob }] : [];
  });
}
