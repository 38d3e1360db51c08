import { compareStrings } from "../compare.ts";
import type { FieldError } from "../fields/error.ts";
import { formatFieldPath } from "../fields/path.ts";
import { EACH_ITEM, type JsonObject, type Path } from "../json.ts";

/** The key under which a kind's classes and blocks are stored. For a built-in kind, it is the API resource. */
export type ClassResource = `${string}classes` | `customclasses_${string}`;

export interface ApiResource {
  group: string;
  /** The preferred version comes first. */
  versions: readonly string[];
  resource: string;
  kind: string;
}

/** A field in which an object names a class. */
export interface ClassField {
  path: readonly string[];
  field: string;
  /** Where an entry of `metadata.managedFields` lists it. */
  managedPath: readonly string[];
  /** Whether the path runs through a list. */
  repeats: boolean;
  /** Whether an update can change it. */
  mutable: boolean;
  /** Whether "" is evaluated as a name. Otherwise it means that no class was chosen. */
  emptyIsName: boolean;
  /** If set, the field names a class only if its parent meets this condition. */
  when?: FieldCondition;
  /** Whether the path may not fit the resource's schema, so that a match condition must check each type. */
  hasUnknownType?: true;
}

/** The attributes that a rule's limits are compared with. */
export interface PriorityAttributes {
  value?: number;
  preempts?: boolean;
}

/** The attributes of an existing class that evaluation reads. */
export interface ClassAttributes extends PriorityAttributes {
  name: string;
  clusterDefault: boolean;
  /** Its creationTimestamp, or "". */
  created: string;
  /** The extended resource by which pods can request it. */
  extendedResource?: string;
}

/** A field that is present or, with `equals`, has that value. */
export interface FieldCondition {
  path: readonly string[];
  equals?: string;
  /** Whether a field that is absent or "" counts as equal. */
  orEmpty?: boolean;
}

/** With `nonEmpty`, a field whose value is "" counts as absent. */
export interface DefaultExclusion extends FieldCondition {
  nonEmpty?: true;
}

/** `field` of a class must equal `otherField` of the object's class of `otherKind`. */
export interface ClassMatch {
  field: string;
  otherKind: ClassKind;
  otherField: string;
}

export interface ClassKind extends ApiResource {
  resource: ClassResource;
  /** The API resource of its classes, if that differs from `resource`. */
  apiResource?: string;
  /** The dotted path of its block in a ClassPolicy's spec, and of its entry under `status.classes`. */
  key: string;
  /** The path of its block in a Tenant's spec, followed by older aliases. */
  tenantPaths: readonly [readonly string[], ...(readonly string[])[]];
  usedBy: readonly ApiResource[];
  /** If its fields differ by resource: this kind as it applies to each of `usedBy`. They share `resource`. */
  variants?: readonly ClassKind[];
  /** If set, every block of this kind is deny-all. */
  denyAllReason?: string;
  /** A default is written to the first. If several name a class, Kubernetes uses the last. */
  classFields: readonly [ClassField, ...ClassField[]];
  /** The result for an object with no class and no default. `asEmpty` evaluates it as if it named "". */
  withoutClass: "admitted" | "refused" | "asEmpty";
  /**
   * The operations that get a default: creates, updates that remove the class, updates that first meet `enabledBy`,
   * and updates that resend the value that the default replaced, as applying the same file twice does.
   */
  defaultedOn: readonly ("create" | "clear" | "enable" | "resend")[];
  /** An object that meets one of these conditions gets no default. */
  defaultUnless?: readonly DefaultExclusion[];
  /** A new object gets the default only if both classes exist and match. */
  defaultMatches?: ClassMatch;
  /** Whether the default replaces any name that no field manager owns, because no class object marks the cluster default. */
  replacesUnowned?: true;
  limits: readonly ("maxValue" | "allowPreemption")[];
  /** Fields beside the first class field that Kubernetes derives from the class, which therefore has to exist. */
  derivedFields?: readonly string[];
  /** The name of the cluster default, where no class object marks it. */
  clusterDefault?: string;
  /** Whether the API server fills in `clusterDefault` while it decodes a request, and so attributes it to the client. */
  isDefaultedBySchema?: boolean;
  /** Annotations that mark the cluster-wide default when "true". */
  defaultAnnotations?: readonly string[];
  isClusterDefault?(object: JsonObject): boolean;
  /** Orders cluster-wide defaults so that the one Kubernetes injects comes first. Absent if it injects none. */
  injectionOrder?(a: ClassAttributes, b: ClassAttributes): number;
  getClassAttributes?(object: JsonObject): Pick<ClassAttributes, keyof PriorityAttributes | "extendedResource">;
  /** Returns the priority attributes in `object` itself, which take precedence over those of its class. */
  getObjectPriority?(object: unknown): PriorityAttributes | undefined;
  /** The value that `maxValue` is compared with for an object with no class. */
  valueWithoutClass?: number;
  /** If set, an object that names no class is ignored unless it meets one of these conditions. */
  enabledBy?: readonly FieldCondition[];
  /** Whether a name that no field manager owns is ignored until the object meets `enabledBy`. */
  ignoresUnownedUntilEnabled?: true;
  /** Whether a class is only a name, with no resource to list. */
  nameOnly?: boolean;
  /** Returns the errors in the `name` of a default. If absent, the name must be a DNS subdomain. */
  validateName?(name: string, path: Path): FieldError[];
}

/** Returns the path of the block of `kind` below the spec of a ClassPolicy or a ClassGrant. */
export function getBlockPath({ key }: ClassKind): string[] {
  return key.split(".");
}

/** Returns the API of the class objects of `kind`, or undefined if a class is only a name. */
export function getClassApi(kind: ClassKind): Pick<ApiResource, "group" | "resource"> | undefined {
  return kind.nameOnly ? undefined : { group: kind.group, resource: kind.apiResource ?? kind.resource };
}

/** Returns `kind` as it applies to the objects of `user`, or undefined if they do not use it. */
export function getKindForResource(
  kind: ClassKind,
  user: Pick<ApiResource, "group" | "resource">,
): ClassKind | undefined {
  return (kind.variants ?? [kind]).find(({ usedBy }) =>
    usedBy.some(({ group, resource }) => resource === user.resource && group === user.group),
  );
}

/** Returns the path at which an entry of `metadata.managedFields` lists the field at `path`. */
export function toManagedPath(path: readonly string[]): string[] {
  return ["fieldsV1", ...path.map((key) => `f:${key}`)];
}

export function createClassField(path: readonly string[], { mutable = false, emptyIsName = false } = {}): ClassField {
  const managedPath = toManagedPath(path);
  return { path, field: formatFieldPath(path), managedPath, repeats: path.includes(EACH_ITEM), mutable, emptyIsName };
}

export function compareNewestFirst(a: ClassAttributes, b: ClassAttributes): number {
  return compareStrings(b.created, a.created);
}
