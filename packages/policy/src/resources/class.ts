import { MAX_NAME_LENGTH } from "../fields/names.ts";
import { asObject, asString, asStringMap, isObject, type JsonObject } from "../json.ts";
import type { ClassAttributes, ClassKind, ClassResource } from "../kinds/kind.ts";
import { REPLACED_BY_ANNOTATION } from "../labels.ts";
import { limits } from "../limits.ts";
import type { Labels } from "../selector.ts";
import { getJsonByteLength, getLabelLimitError, omitNullish, type PolicyResource, pickKeys } from "./resource.ts";

export interface ClassEntry extends ClassAttributes {
  labels: Labels;
  /** Its relevant part, for showing to tenants. */
  object: JsonObject;
  /** Set if it is retired: the name of its successor. */
  replacedBy?: string;
  /** Set if its labels are over the limit, and therefore dropped. Every block denies it. */
  closed?: string;
}

export function defineClassResource(kind: ClassKind): PolicyResource<ClassResource, ClassEntry> {
  const { group, versions, resource, apiResource, defaultAnnotations = [] } = kind;
  return {
    group,
    versions,
    resource,
    kind: kind.kind,
    // No rule reads more of a custom class, and its spec is not meant for tenants, to whom the catalog shows it.
    metadataOnly: apiResource !== undefined,
    ...(apiResource !== undefined && { apiResource }),

    getRelevantPart(object) {
      const { apiVersion: _apiVersion, kind: _kind, status: _status, metadata, ...body } = asObject(object);
      const { name, uid, creationTimestamp, labels, annotations } = asObject(metadata);
      const closed = getLabelLimitError(kind.kind, metadata);
      const relevantAnnotations = pickKeys(annotations, [...defaultAnnotations, REPLACED_BY_ANNOTATION]);
      return {
        metadata: omitNullish({
          name,
          uid,
          creationTimestamp,
          labels: closed ? null : labels,
          annotations: relevantAnnotations && pickShortValues(relevantAnnotations),
          closed,
        }),
        ...(apiResource === undefined && trimBody(body)),
      };
    },

    toEntry(object) {
      const { name, labels, annotations, creationTimestamp, closed } = asObject(object.metadata);
      const relevantAnnotations = asObject(annotations);
      const replacedBy = asString(relevantAnnotations[REPLACED_BY_ANNOTATION]).trim();
      return {
        name: asString(name),
        labels: asStringMap(labels),
        clusterDefault:
          kind.isClusterDefault?.(object) ?? defaultAnnotations.some((key) => relevantAnnotations[key] === "true"),
        created: asString(creationTimestamp),
        ...kind.getClassAttributes?.(object),
        ...(replacedBy && { replacedBy }),
        ...(typeof closed === "string" && { closed }),
        object,
      };
    },

    isEntry: ({ labels, clusterDefault }) => isObject(labels) && typeof clusterDefault === "boolean",
  };
}

/** Returns `body`, or only its short values if it is over the limit. Evaluation reads no others, at the top or in spec. */
function trimBody(body: JsonObject): JsonObject {
  if (getJsonByteLength(body) <= limits.classBytes) return body;
  const { spec, ...top } = body;
  return { ...pickShortValues(top), ...(isObject(spec) && { spec: pickShortValues(spec) }) };
}

/** No class has this many fields, but a custom resource may preserve unknown ones. */
const MAX_FIELDS = 16;

function pickShortValues(map: JsonObject): JsonObject {
  const entries = Object.entries(map).filter(
    ([key, value]) => typeof value !== "object" && Math.max(key.length, String(value).length) <= MAX_NAME_LENGTH,
  );
  return Object.fromEntries(entries.slice(0, MAX_FIELDS));
}
