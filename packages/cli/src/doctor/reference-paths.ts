// A reference whose path no object can have reads no class, so its blocks deny nothing.
import { ignoreStatus, type KubeClient } from "@classgate/kube";
import {
  asList,
  asObject,
  type ClassDefinitionEntry,
  EACH_ITEM,
  formatGroupResource,
  formatReferencePath,
  type JsonObject,
  quote,
} from "@classgate/policy";
import { getObject } from "../cluster/cluster.ts";
import type { ClusterState, Diagnosis } from "./diagnosis.ts";

const CRD_API = { group: "apiextensions.k8s.io", versions: ["v1"], resource: "customresourcedefinitions" };

/** Every resource has these fields, whether or not its schema lists them. */
const RESOURCE_FIELDS = new Set(["apiVersion", "kind", "metadata"]);

/** Reports the fields of references that their CRD lacks. Skips built-in resources, and CRDs that the user may not get. */
export async function checkReferencePaths(client: KubeClient, { policy }: ClusterState): Promise<Diagnosis[]> {
  const definitions = policy.list("classdefinitions");
  const resources = definitions.flatMap(({ references }) => references.map(({ resource }) => resource));
  const crds = new Map<string, JsonObject | undefined>();
  for (const name of new Set(resources.map(formatGroupResource)))
    crds.set(name, await getObject<JsonObject>(client, CRD_API, name).catch(ignoreStatus(403)));
  return definitions.flatMap((definition) => diagnoseReferencePaths(definition, crds));
}

/** Returns a warning for each field that `definition` reads and that no served version has. `crds` is keyed by name. */
export function diagnoseReferencePaths(
  { name, references }: ClassDefinitionEntry,
  crds: ReadonlyMap<string, JsonObject | undefined>,
): Diagnosis[] {
  return references.flatMap(({ resource, path, when }) => {
    const crdName = formatGroupResource(resource);
    const schemas = asList(asObject(crds.get(crdName)?.spec).versions)
      .map(asObject)
      .flatMap(({ served, schema }) => (served ? [asObject(asObject(schema).openAPIV3Schema)] : []));
    if (schemas.length === 0) return [];
    const missingPath = [path, ...(when ? [path.with(-1, when.field)] : [])].find(
      (steps) => !schemas.some((schema) => hasField(schema, steps, true)),
    );
    if (missingPath === undefined) return [];
    return {
      check: "definitions",
      status: "warning",
      message: `ClassDefinition ${quote(name)} reads ${formatReferencePath(missingPath)}, but the schema of ${crdName} has no such field.`,
      advice: `Correct the reference. To list the fields, run: kubectl explain ${crdName} --recursive`,
      names: [name],
    };
  });
}

/** True if an object of `schema` can have a value at the path. `isRoot` is true for the schema of the whole resource. */
function hasField(schema: JsonObject, [step, ...rest]: readonly string[], isRoot = false): boolean {
  if (step === undefined) return true;
  if ((isRoot || schema["x-kubernetes-embedded-resource"]) && RESOURCE_FIELDS.has(step)) return true;
  const preservesUnknown = schema["x-kubernetes-preserve-unknown-fields"] === true;
  const child = step === EACH_ITEM ? schema.items : (asObject(schema.properties)[step] ?? schema.additionalProperties);
  if (!child) return preservesUnknown;
  if (child === true) return true;
  // A list that preserves unknown fields preserves those of its items.
  return (step === EACH_ITEM && preservesUnknown) || hasField(asObject(child), rest);
}
