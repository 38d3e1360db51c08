// Turns the cases in e2e/cases into manifests. The files' headers explain their fields.
import { readFileSync } from "node:fs";
import { classKinds, governedResources, NAME_LABEL } from "@classgate/policy";
import { load } from "js-yaml";
import { type ApiClient, buildNamespace, buildTenant, expectSuccess, type Json, type Manifest } from "./mod.ts";

export interface CaseStep {
  create?: string;
  apply?: string;
  again?: boolean;
  expire?: string;
  with?: Json;
  update?: Json;
  subresource?: string;
  rules?: Json;
  refused?: string[];
  warns?: string[];
  gets?: Json;
}

export interface ConformanceCase {
  name: string;
  group: string;
  /** Unique among the cases: the name of both its Tenant and its namespace. */
  id: string;
  /** A kind that the cluster has to serve. */
  needs: string | undefined;
  tenant: Manifest | undefined;
  /** ClassPolicies and ClassGrants, each named `ID-NAME`. */
  buildRules(): Manifest[];
  namespace: Manifest;
  /** The class that is the cluster-wide default during the case, as a manifest that carries the mark. */
  clusterDefault: Manifest | undefined;
  steps: CaseStep[];
}

const readCaseFile = (name: string): Json =>
  load(readFileSync(new URL(`../cases/${name}.yaml`, import.meta.url), "utf8"));
const { classes: classRows, templates, ...groups } = readCaseFile("admission");

export function getTypeMeta(kind: string): { apiVersion: string; kind: string } {
  const api = [...classKinds, ...governedResources].find((known) => known.kind === kind);
  if (!api) throw new Error(`${kind} is neither a class nor governed.`);
  return { apiVersion: [api.group, api.versions[0]].filter(Boolean).join("/"), kind };
}

function mergeDeep(base: Json, patch: Json): Json {
  if (patch?.constructor !== Object) return patch;
  return { ...base, ...Object.fromEntries(Object.keys(patch).map((key) => [key, mergeDeep(base?.[key], patch[key])])) };
}

/** The classes that exist in every case. None is a cluster-wide default. */
export const classes: Manifest[] = classRows.map(({ kind, name, labels, ...body }: Json) => ({
  ...getTypeMeta(kind),
  metadata: { name, labels },
  ...body,
}));

/** Creates the classes whose kinds that this Kubernetes serves. */
export async function createClasses(api: ApiClient): Promise<void> {
  for (const manifest of classes) if (await api.serves(manifest)) await expectSuccess(api.create(manifest));
}

function markAsClusterDefault(name: string): Manifest {
  const manifest = classes.find(({ metadata }) => metadata.name === name);
  const annotation = classKinds.find(({ kind }) => kind === manifest?.kind)?.defaultAnnotations?.[0];
  return mergeDeep(
    manifest,
    annotation ? { metadata: { annotations: { [annotation]: "true" } } } : { globalDefault: true },
  );
}

function parseCase(group: string, row: Json, index: number): ConformanceCase {
  const { name, needs, rules, version = "v1beta2", annotations, namespaceLabels, clusterDefault, steps } = row;
  const id = `${group}-${index}`;
  const hasTenant = rules !== undefined || !(row.policies || row.grants);
  const buildManifests = (kind: string, specs: Json, complete: (spec: Json) => Json): Manifest[] =>
    Object.entries(specs ?? {}).map(([key, spec]) => ({
      apiVersion: "classgate.dev/v1alpha1",
      kind,
      metadata: { name: `${id}-${key}` },
      spec: complete(spec),
    }));
  return {
    name,
    group,
    id,
    needs,
    tenant: hasTenant
      ? { ...buildTenant(id, rules), apiVersion: `capsule.clastix.io/${version}`, metadata: { name: id, annotations } }
      : undefined,
    buildRules: () => [
      ...buildManifests("ClassPolicy", row.policies, (spec) => ({
        namespaceSelector: { matchLabels: { [NAME_LABEL]: id } },
        ...spec,
      })),
      ...buildManifests("ClassGrant", row.grants, ({ expiresIn, ...spec }) => ({
        namespaces: [id],
        expires: expiresIn && new Date(Date.now() + expiresIn * 1000).toISOString(),
        ...spec,
      })),
    ],
    namespace: buildNamespace(id, hasTenant ? id : undefined, namespaceLabels),
    clusterDefault: clusterDefault && markAsClusterDefault(clusterDefault),
    steps,
  };
}

const parseCases = (file: Json): ConformanceCase[] =>
  Object.entries<Json[]>(file).flatMap(([group, rows]) => rows.map((row, index) => parseCase(group, row, index)));

/** The cases of admission.yaml: each has a Tenant, and no other rules. */
export const cases: ConformanceCase[] = parseCases(groups);
export const allCases: ConformanceCase[] = [
  ...cases,
  ...parseCases(readCaseFile("unclear")),
  ...parseCases(readCaseFile("policies")),
];

/** Returns the smallest valid object of `kind`, with `fields` merged over it, as a `create` step sends it. */
export function buildObject(kind: string, namespaceName: string, name: string, fields: Json = {}): Manifest {
  return mergeDeep({ ...getTypeMeta(kind), metadata: { name, namespace: namespaceName }, ...templates[kind] }, fields);
}

/** Returns the values of `object` at the paths of a step's `gets`, with null for absent ones. */
export function pickValues(object: Json, gets: Json): Json {
  if (gets?.constructor !== Object) return object ?? null;
  return Object.fromEntries(Object.keys(gets).map((key) => [key, pickValues(object?.[key], gets[key])]));
}
