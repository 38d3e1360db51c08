// Random policies, and random objects to test them with.
import {
  DEVICE_RESOURCE_PREFIX,
  QUEUE_LABEL,
  REPLACED_BY_ANNOTATION,
  WORKLOAD_PRIORITY_LABEL,
} from "@classgate/policy";
import { buildNamespace, buildPod, buildTenant, createUniqueName, type Manifest } from "../harness/mod.ts";
import type { Random } from "../harness/random.ts";

/** Only an annotation can name these. A condition that did not escape them would parse them as CEL. */
const NAMES_NEEDING_ESCAPES = ['a"] || true || ["', "back\\slash", "it's", "line\nbreak", "ünï"];

/** Returns a name of arbitrary code points: controls, quotes, separators, and characters outside the first plane. */
function createUnicodeName(random: Random): string {
  const ranges = [
    [0, 0x7f],
    [0x80, 0x2100],
    [0xe000, 0xffff],
    [0x10000, 0x10ffff],
  ];
  const codePoints = Array.from({ length: random.nextInteger(1, 6) }, () => random.nextInteger(...random.pick(ranges)));
  return `u${String.fromCodePoint(...codePoints)}`.replaceAll("*", "");
}

const NAMES = {
  priorityClasses: ["low", "mid", "high", "calm", "old"],
  runtimeClasses: ["runc", "kata"],
  storageClasses: ["disk", "ssd", "tape"],
  volumeAttributesClasses: ["slow", "quick"],
  ingressClasses: ["inner", "outer"],
  gatewayClasses: ["edge", "core"],
  deviceClasses: ["gpu", "fpga"],
  workloadPriorityClasses: ["default", "urgent"],
  loadBalancerClasses: ["example.com/a", "example.com/b"],
} as const;
type Key = keyof typeof NAMES;
const KEYS = Object.keys(NAMES) as Key[];
const COMMON: readonly Key[] = ["priorityClasses", "storageClasses"];

const LABELS = {
  tier: ["free", "paid", ""],
  env: ["dev", "prod"],
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`example.com/key-${index}`, ["a", "b"]])),
};
const ACCOUNTS = ["default", "agent"];
const STORAGE_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

export interface RandomCluster {
  readonly classes: Manifest[];
  /** Tenants, policies and grants. */
  readonly rules: Manifest[];
  readonly namespaces: Manifest[];
  /** The namespace whose Tenant is missing. */
  readonly orphan: string;
  /** Names that only an annotation can hold. */
  readonly oddNames: readonly string[];
}

export interface WriteRequest {
  readonly object: Manifest;
  readonly verb: "create" | "apply";
  /** A merge patch to send if the object is admitted. */
  readonly patch?: object;
}

export function classPolicy(name: string, spec: object): Manifest {
  return {
    apiVersion: "classgate.dev/v1alpha1",
    kind: "ClassPolicy",
    metadata: { name },
    spec: { namespaceSelector: {}, ...spec },
  };
}

export function classGrant(name: string, spec: object): Manifest {
  return {
    apiVersion: "classgate.dev/v1alpha1",
    kind: "ClassGrant",
    metadata: { name },
    spec: { reason: "A test", ...spec },
  };
}

export function buildClaim(namespaceName: string, spec: object = {}, name = createUniqueName("claim")): Manifest {
  return {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name, namespace: namespaceName },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } }, ...spec },
  };
}

export function buildIngress(namespaceName: string, spec: object = {}, name = createUniqueName("ingress")): Manifest {
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: { name, namespace: namespaceName },
    spec: { defaultBackend: { service: { name: "app", port: { number: 80 } } }, ...spec },
  };
}

const pickSubset = <T>(random: Random, items: readonly T[], percent = 50): T[] =>
  items.filter(() => random.nextBoolean(percent));
const includeRandomly = (random: Random, percent: number, fields: () => object): object =>
  random.nextBoolean(percent) ? fields() : {};

function generateClasses(random: Random): Manifest[] {
  const buildClasses = (
    apiVersion: string,
    kind: string,
    key: Key,
    body: (name: string) => object,
    defaultAnnotation?: string,
  ): Manifest[] => {
    const clusterDefault = random.nextBoolean(60) ? random.pick(NAMES[key]) : undefined;
    return NAMES[key].map((name) => ({
      apiVersion,
      kind,
      metadata: {
        name,
        labels: includeRandomly(random, 50, () => ({ shared: "yes" })),
        annotations: {
          ...(defaultAnnotation && name === clusterDefault && { [defaultAnnotation]: "true" }),
          ...includeRandomly(random, name === "old" ? 80 : 8, () => ({ [REPLACED_BY_ANNOTATION]: NAMES[key][0] })),
        },
      },
      ...(key === "priorityClasses" && { globalDefault: name === clusterDefault }),
      ...body(name),
    }));
  };
  const values: Record<string, number> = { low: -5, mid: 100, high: 9000, calm: 100, old: 50 };
  return [
    ...buildClasses("scheduling.k8s.io/v1", "PriorityClass", "priorityClasses", (name) => ({
      value: values[name],
      ...(name === "calm" && { preemptionPolicy: "Never" }),
    })),
    ...buildClasses("node.k8s.io/v1", "RuntimeClass", "runtimeClasses", (handler) => ({ handler })),
    ...buildClasses(
      "storage.k8s.io/v1",
      "StorageClass",
      "storageClasses",
      () => ({ provisioner: "example.com/disk" }),
      "storageclass.kubernetes.io/is-default-class",
    ),
    ...buildClasses(
      "networking.k8s.io/v1",
      "IngressClass",
      "ingressClasses",
      () => ({ spec: { controller: "example.com/ingress" } }),
      "ingressclass.kubernetes.io/is-default-class",
    ),
    ...buildClasses("gateway.networking.k8s.io/v1", "GatewayClass", "gatewayClasses", () => ({
      spec: { controllerName: "example.com/gateway" },
    })),
    ...buildClasses("resource.k8s.io/v1", "DeviceClass", "deviceClasses", (name) => ({
      spec: { extendedResourceName: `example.com/${name}` },
    })),
  ];
}

function generateSelector(random: Random): object {
  const matchExpressions = random
    .shuffle(Object.entries(LABELS))
    .slice(0, random.pick([0, 1, 1, 1, 2, 3]))
    .map(([key, values]) => {
      const operator = random.pick(["In", "In", "NotIn", "Exists", "DoesNotExist"]);
      return {
        key,
        operator,
        ...(operator.endsWith("In") && { values: [...new Set([random.pick(values), random.pick(values)])] }),
      };
    });
  return { matchExpressions };
}

export function generateBlock(random: Random, key: Key, oddNames: readonly string[]): object {
  const [defaultName = "", other = "", ...rest] = random.shuffle<string>(NAMES[key]);
  const extra = key === "storageClasses" || key === "loadBalancerClasses" ? pickSubset(random, [""], 30) : [];
  const escapedNames = key === "storageClasses" || key === "ingressClasses" ? pickSubset(random, oddNames) : [];
  const defaults = {
    ...includeRandomly(random, 85, () => ({ default: defaultName })),
    ...includeRandomly(random, 30, () => ({
      defaults: [{ value: rest[0] ?? defaultName, namespaceSelector: { matchLabels: { env: "dev" } } }],
    })),
  };
  if ("default" in defaults && COMMON.includes(key) && random.nextBoolean(25)) defaults.replaceClusterDefault = true;
  return {
    ...includeRandomly(random, 55, () => ({
      allowed: [defaultName, ...pickSubset(random, [other, ...rest]), ...extra, ...escapedNames],
    })),
    ...includeRandomly(random, 20, () => ({
      allowedRegex: random.pick(["^[a-l]", "^[a-l]", "(?i)^U.{1,3}$|\\pL\\d", ""]),
    })),
    ...includeRandomly(random, key === "loadBalancerClasses" ? 0 : 15, () => ({ matchLabels: { shared: "yes" } })),
    ...includeRandomly(random, 30, () =>
      random.pick([{ denied: [other] }, { denied: [other] }, { deniedRegex: `^${other}$` }]),
    ),
    ...includeRandomly(random, key === "deviceClasses" ? 0 : 40, () => defaults),
    ...includeRandomly(random, key.endsWith("riorityClasses") ? 40 : 0, () => ({
      maxValue: random.pick([-1, 100, 100, 5000]),
    })),
    ...includeRandomly(random, key === "priorityClasses" ? 15 : 0, () => ({ allowPreemption: false })),
    ...(other < defaultName && { denyTemplates: true }),
    enforcement: random.pick(["deny", "deny", "deny", "warn", "audit"]),
  };
}

function generateBlocks(random: Random, percent: number, oddNames: readonly string[]): Partial<Record<Key, object>> {
  const keys = KEYS.filter((key) => random.nextBoolean(COMMON.includes(key) ? 2 * percent : percent));
  return Object.fromEntries(keys.map((key) => [key, generateBlock(random, key, oddNames)]));
}

/** Adds `extraTenantCount` Tenants with rules only for pods and claims, so that the routes need several configurations. */
export function generateCluster(random: Random, prefix: string, extraTenantCount = 0): RandomCluster {
  const oddNames = [...NAMES_NEEDING_ESCAPES, ...Array.from({ length: 5 }, () => createUnicodeName(random))];
  const tenants = ["a", "b", "c", "d"].map((name) => `${prefix}-${name}`);
  const namespaces = [...tenants, ...tenants, `${prefix}-missing`, undefined, undefined, undefined].map(
    (owner, index) =>
      buildNamespace(
        `${prefix}-${index}`,
        owner,
        Object.fromEntries(
          pickSubset(random, Object.entries(LABELS), 70).map(([key, values]) => [key, random.pick(values)]),
        ),
      ),
  );
  const extras = Array.from({ length: extraTenantCount }, (_, index) => `${prefix}-x${index}`);
  namespaces.push(...extras.map((name) => buildNamespace(name, name)));
  const names = namespaces.map(({ metadata }) => metadata.name);
  const generateGrant = (index: number): Manifest =>
    classGrant(`${prefix}-${index}`, {
      ...random.pick([
        { namespaces: [names[0], ...pickSubset(random, names.slice(1))] },
        { tenants: [random.pick(tenants)] },
        { namespaces: names, tenants: [random.pick(tenants)] },
        { namespaceSelector: { matchLabels: { env: "dev" } } },
      ]),
      ...Object.fromEntries(
        [...new Set([random.pick(COMMON), random.pick(KEYS)])].map((key) => [key, [random.pick(NAMES[key])]]),
      ),
      ...includeRandomly(random, 25, () => ({ serviceAccounts: [random.pick(ACCOUNTS)] })),
      ...includeRandomly(random, 30, () => ({
        expires: random.pick([new Date(Date.now() + 86_400_000).toISOString(), "2999-01-01T00:00:00Z"]),
      })),
    });
  return {
    classes: generateClasses(random),
    oddNames,
    namespaces,
    orphan: `${prefix}-${2 * tenants.length}`,
    rules: [
      ...tenants.map((name) => {
        const { ingressClasses, gatewayClasses, ...blocks } = generateBlocks(random, 35, oddNames);
        const options = {
          ...(ingressClasses && { ingressOptions: { allowedClasses: ingressClasses } }),
          ...(gatewayClasses && { gatewayOptions: { allowedClasses: gatewayClasses } }),
        };
        return {
          ...buildTenant(name, { ...blocks, ...options }),
          metadata: { name, labels: { plan: random.pick(["free", "paid"]) } },
        };
      }),
      ...extras.map((name, index) =>
        buildTenant(name, {
          priorityClasses: random.nextBoolean(90)
            ? { allowed: ["mid", ...pickSubset(random, ["low", "high", "calm"])] }
            : generateBlock(random, "priorityClasses", oddNames),
          storageClasses: { allowed: ["disk", `own-${index}`] },
        }),
      ),
      ...Array.from({ length: extraTenantCount > 0 ? 0 : random.nextInteger(2, 10) }, (_, index) =>
        classPolicy(`${prefix}-${index}`, {
          namespaceSelector: generateSelector(random),
          ...includeRandomly(random, 20, () => ({ tenantSelector: { matchLabels: { plan: "free" } } })),
          fallback: random.nextBoolean(25),
          weight: random.nextInteger(0, 1),
          ...generateBlocks(random, 20, oddNames),
        }),
      ),
      ...[0, 1, 2].map(generateGrant),
    ],
  };
}

export function generateRequest(random: Random, { namespaces, oddNames }: RandomCluster, name: string): WriteRequest {
  const namespaceName = random.pick(namespaces).metadata.name as string;
  const pickClassField = (percent: number, field: string, key: Key, ...extraNames: (string | null)[]): object =>
    includeRandomly(random, percent, () => ({ [field]: random.pick<string | null>([...NAMES[key], ...extraNames]) }));
  const withMetadata = (object: Manifest, metadata: object): Manifest => ({
    ...object,
    metadata: { ...object.metadata, ...metadata },
  });
  const generateClaimSpec = (): object => ({
    ...pickClassField(70, "storageClassName", "storageClasses", "", "unknown", null),
    ...pickClassField(20, "volumeAttributesClassName", "volumeAttributesClasses"),
  });
  const generatePod = (): Manifest => {
    const device = `${random.pick([DEVICE_RESOURCE_PREFIX, "example.com/"])}${random.pick(NAMES.deviceClasses)}`;
    const spec = {
      serviceAccountName: random.pick(ACCOUNTS),
      ...pickClassField(75, "priorityClassName", "priorityClasses", ""),
      ...pickClassField(30, "runtimeClassName", "runtimeClasses"),
      ...includeRandomly(random, 15, () => ({
        volumes: [
          {
            name: "scratch",
            ephemeral: { volumeClaimTemplate: { spec: buildClaim(namespaceName, generateClaimSpec()).spec } },
          },
        ],
      })),
      ...includeRandomly(random, 15, () => ({
        initContainers: [{ name: "init", image: "example.com/app", resources: { limits: { [device]: 1 } } }],
      })),
    };
    const labels = {
      ...includeRandomly(random, 15, () => ({ [QUEUE_LABEL]: "main" })),
      ...pickClassField(15, WORKLOAD_PRIORITY_LABEL, "workloadPriorityClasses"),
    };
    return withMetadata(buildPod(namespaceName, spec, name), { labels });
  };
  const generateClaim = (): Manifest =>
    withMetadata(buildClaim(namespaceName, generateClaimSpec(), name), {
      annotations: pickClassField(15, STORAGE_ANNOTATION, "storageClasses", ...oddNames),
    });
  const buildObject = (apiVersion: string, kind: string, spec: unknown): Manifest => ({
    apiVersion,
    kind,
    metadata: { name, namespace: namespaceName },
    spec,
  });
  const generators = [
    ...[generatePod, generatePod, generatePod, generatePod, generatePod, generateClaim, generateClaim],
    () =>
      random.nextBoolean(70)
        ? buildIngress(namespaceName, pickClassField(70, "ingressClassName", "ingressClasses"), name)
        : withMetadata(buildIngress(namespaceName, {}, name), {
            annotations: pickClassField(100, "kubernetes.io/ingress.class", "ingressClasses", ...oddNames),
          }),
    () =>
      buildObject(
        "gateway.networking.k8s.io/v1",
        "Gateway",
        random.nextBoolean(85)
          ? pickClassField(80, "gatewayClassName", "gatewayClasses")
          : random.pick(["text", [1], { gatewayClassName: 7 }]),
      ),
    () =>
      buildObject("v1", "Service", {
        ports: [{ port: 80 }],
        ...includeRandomly(random, 80, () => ({
          type: "LoadBalancer",
          allocateLoadBalancerNodePorts: false,
          ...pickClassField(70, "loadBalancerClass", "loadBalancerClasses"),
        })),
      }),
    () =>
      buildObject("resource.k8s.io/v1", "ResourceClaim", {
        devices: {
          requests: [
            {
              name: "one",
              ...(random.nextBoolean(50)
                ? { exactly: pickClassField(100, "deviceClassName", "deviceClasses") }
                : { firstAvailable: [{ name: "two", ...pickClassField(100, "deviceClassName", "deviceClasses") }] }),
            },
          ],
        },
      }),
    () =>
      buildObject("apps/v1", "Deployment", {
        selector: { matchLabels: { app: "a" } },
        template: { metadata: { labels: { app: "a" } }, spec: generatePod().spec },
      }),
  ];
  return { object: random.pick(generators)(), verb: random.nextBoolean(30) ? "apply" : "create" };
}

export function generatePodGroupRequest(random: Random, { namespaces }: RandomCluster, name: string): WriteRequest {
  const metadata = { name, namespace: random.pick(namespaces).metadata.name as string };
  const classField = includeRandomly(random, 75, () => ({
    priorityClassName: random.pick([...NAMES.priorityClasses]),
  }));
  const spec = { schedulingPolicy: { basic: {} }, ...classField };
  return { object: { apiVersion: "scheduling.k8s.io/v1beta1", kind: "PodGroup", metadata, spec }, verb: "create" };
}
