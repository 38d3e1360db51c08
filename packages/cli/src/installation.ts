import type { JobKind } from "@classgate/policy";
import { asList, asObject, asString, DEFAULT_TENANT_LABEL } from "@classgate/policy";

/** The chart's values that affect policy evaluation. */
export interface Installation {
  tenantLabel: string;
  /** Undefined if the tenant label identifies teams. */
  groupLabel?: string | undefined;
  besideCapsule: boolean;
  observe: boolean;
  /** False in observe mode, and wherever Classgate is not known to be installed. */
  enforcing: boolean;
  excludedNamespaces: readonly string[];
  /** Undefined for the default job kinds. */
  jobKinds: readonly JobKind[] | undefined;
  /** Appended to each denial message. */
  contact: string | undefined;
  /** Whether one process runs all the services. */
  compact: boolean;
}

/** The chart records the settings in this annotation of its webhook configurations, and `export` in a snapshot. */
export const SETTINGS_ANNOTATION = "classgate.dev/settings";

export const DEFAULT_INSTALLATION: Installation = {
  tenantLabel: DEFAULT_TENANT_LABEL,
  besideCapsule: false,
  observe: false,
  enforcing: false,
  excludedNamespaces: ["kube-system"],
  jobKinds: undefined,
  contact: undefined,
  compact: false,
};

/** Returns the settings in the annotation of `object`, or undefined if it has none. Throws on invalid JSON. */
export function parseInstallation(object: unknown): Installation | undefined {
  const text = getSettingsAnnotation(object);
  if (text === "") return undefined;
  const { tenantLabel, groupLabel, besideCapsule, observe, excludedNamespaces, jobKinds, contact, compact } = asObject(
    JSON.parse(text),
  );
  const toJobKind = (item: unknown): JobKind => {
    const { group, version, resource } = asObject(item);
    return { group: asString(group), version: asString(version), resource: asString(resource) };
  };
  return {
    tenantLabel: asString(tenantLabel) || DEFAULT_TENANT_LABEL,
    groupLabel: asString(groupLabel) || undefined,
    besideCapsule: besideCapsule === true,
    observe: observe === true,
    enforcing: observe !== true,
    excludedNamespaces: asList(excludedNamespaces).map(asString),
    jobKinds: Array.isArray(jobKinds) ? jobKinds.map(toJobKind) : undefined,
    contact: asString(contact) || undefined,
    compact: compact === true,
  };
}

/** Returns the namespace label that identifies a team. */
export function getGroupLabel({ groupLabel, tenantLabel }: Installation): string {
  return groupLabel ?? tenantLabel;
}

/** True if `object` comes from a snapshot, and so is stored already. */
export function isExported(object: unknown): boolean {
  return getSettingsAnnotation(object) !== "";
}

function getSettingsAnnotation(object: unknown): string {
  return asString(asObject(asObject(asObject(object).metadata).annotations)[SETTINGS_ANNOTATION]);
}

/** Returns the name of the Deployment that runs `service`. */
export function getDeploymentName(service: string, { compact }: Installation): string {
  return `classgate-${compact ? "admission" : service}`;
}
