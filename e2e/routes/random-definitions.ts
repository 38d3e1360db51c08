// Adds random ClassDefinitions to a random cluster, with blocks, grants and objects that use them.
import { buildClassDefinition, buildPod, type Json, type Manifest } from "../harness/mod.ts";
import type { Random } from "../harness/random.ts";
import { buildStubCrd } from "../harness/stub-crds.ts";
import { buildIngress, generateBlock, type RandomCluster, type WriteRequest } from "./random-cluster.ts";

/** It shares its plural with a core resource, so a condition must tell them apart by group. */
const widgets = { group: "example.com", versions: ["v1"], resource: "configmaps", kind: "Widget" };
export const widgetCrd = buildStubCrd(widgets, "Namespaced");
export const referrerApis = [widgets, { group: "", resource: "configmaps", kind: "ConfigMap" }];

/** The random StorageClasses, which every service may read, also serve as the custom classes. */
const CLASS_RESOURCE = { group: "storage.k8s.io", resource: "storageclasses" };
const NAMES = ["disk", "ssd", "tape"];
const DEFINITION_COUNT = 3;

function generateReferences(random: Random, index: number): object[] {
  const annotation = `metadata.annotations['example.com/class-${index}']`;
  const generateWhen = (): object =>
    random.pick([
      {},
      ...[undefined, "Shared", "Local"].map((value) => ({ when: { field: "in", equals: "Shared", default: value } })),
    ]);
  const generateFlags = (): object => ({ defaultable: random.nextBoolean(50), required: random.nextBoolean(20) });
  const buildReference = (group: string, resource: string, path: string, fields: object = {}): object => ({
    resource: { group, resource },
    path,
    ...fields,
  });
  const others = [
    buildReference(widgets.group, widgets.resource, `spec.lists${index}[].ref.name`, generateWhen()),
    buildReference(widgets.group, widgets.resource, `spec.lists${index}[].names[]`),
    buildReference("", "configmaps", `data['class-${index}']`, generateFlags()),
    buildReference("", "pods", index === 0 ? "spec.schedulerName" : annotation, {
      defaultable: random.nextBoolean(50),
    }),
    buildReference("", "services", annotation),
    buildReference("networking.k8s.io", "ingresses", annotation, generateFlags()),
  ];
  return [
    buildReference(widgets.group, widgets.resource, `spec.ref${index}.name`, { ...generateWhen(), ...generateFlags() }),
    ...others.filter(() => random.nextBoolean(65)),
  ];
}

/** Returns random definitions, and `cluster` with blocks and grants for them. */
export function addDefinitions(random: Random, cluster: RandomCluster): RandomCluster & { definitions: Manifest[] } {
  const definitions = Array.from({ length: DEFINITION_COUNT }, (_, index) =>
    buildClassDefinition(`custom-${index}`, {
      kind: `Custom${index}`,
      ...(random.nextBoolean(60) && { classResource: CLASS_RESOURCE }),
      ...(random.nextBoolean(60) && { clusterDefault: index === 0 ? "default-scheduler" : random.pick(NAMES) }),
      references: generateReferences(random, index),
    }),
  );
  const generateCustomBlock = ({ spec }: Json): object => {
    const { matchLabels, ...block }: Json = generateBlock(random, "storageClasses", cluster.oddNames);
    return spec.classResource ? { matchLabels, ...block } : block;
  };
  const rules = cluster.rules.map((rule: Json) => {
    const values = definitions
      .filter(() => random.nextBoolean(30))
      .map((each) => [
        each.metadata.name,
        rule.kind === "ClassGrant" ? [random.pick(NAMES)] : generateCustomBlock(each),
      ]);
    return { ...rule, spec: { ...rule.spec, customClasses: Object.fromEntries(values) } };
  });
  return { ...cluster, rules, definitions };
}

export function generateReferrerRequest(random: Random, cluster: RandomCluster, name: string): WriteRequest {
  const namespace = random.pick(cluster.namespaces).metadata.name as string;
  const pickName = (): string => random.pick([...NAMES, ...NAMES, "", random.pick(cluster.oddNames)]);
  const generateMap = (prefix: string, generateValue: () => unknown): Json =>
    Object.fromEntries(
      Array.from({ length: DEFINITION_COUNT }, (_, index) => [
        `${prefix}${index}`,
        random.nextBoolean(45) ? generateValue() : undefined,
      ]),
    );
  const generateRef = (): unknown =>
    random.nextBoolean(4)
      ? random.pick(["text", [1], { name: 7 }])
      : {
          name: random.nextBoolean(85) ? pickName() : undefined,
          in: random.pick(["Shared", "Shared", "Local", "", undefined]),
        };
  const generateList = (): unknown =>
    random.nextBoolean(4)
      ? random.pick([{ a: 1 }, ["text"], [{ names: "text" }]])
      : Array.from({ length: random.pick([0, 1, 1, 2, 7]) }, () =>
          random.nextBoolean(60) ? { ref: generateRef() } : { names: [pickName()] },
        );
  const generateSpec = (): object => ({
    spec: { ...generateMap("ref", generateRef), ...generateMap("lists", generateList) },
  });
  const generateData = (): object => ({ data: generateMap("class-", pickName) });
  const generateMetadata = (): object => ({
    metadata: { name, namespace, annotations: generateMap("example.com/class-", pickName) },
  });
  const base = { apiVersion: "v1", metadata: { name, namespace } };
  const widget = { ...base, apiVersion: "example.com/v1", kind: "Widget" };
  const [object, generateFields] = random.pick<[Manifest, () => object]>([
    [widget, generateSpec],
    [widget, generateSpec],
    [widget, generateSpec],
    [{ ...base, kind: "ConfigMap" }, generateData],
    [buildPod(namespace, { schedulerName: random.pick([...NAMES, undefined, undefined]) }, name), generateMetadata],
    [{ ...base, kind: "Service", spec: { clusterIP: "None" } }, generateMetadata],
    [buildIngress(namespace, { ingressClassName: "inner" }, name), generateMetadata],
  ]);
  const { metadata, ...patchFields }: Json = generateFields();
  return {
    object: { ...object, ...generateFields() },
    verb: random.nextBoolean(30) ? "apply" : "create",
    ...(random.nextBoolean(40) && { patch: { ...patchFields, metadata: { annotations: metadata?.annotations } } }),
  };
}
