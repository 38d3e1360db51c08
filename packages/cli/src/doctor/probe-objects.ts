import {
  type ApiResource,
  type ClassKind,
  evaluateManifest,
  getDefinitionName,
  getKindForResource,
  type NamespaceEntry,
  type PolicyStore,
  type RuleSource,
  resolveNamespace,
  routedResources,
} from "@classgate/policy";
import { PROBE_POD_SPEC } from "../cluster/probe-pod.ts";
import type { Installation } from "../installation.ts";
import { withClass } from "../with-class.ts";

/** An object that a rule denies. */
export interface Probe {
  api: ApiResource;
  namespace: string;
  origin: RuleSource | undefined;
  /** The requested class, such as `PriorityClass gold`. */
  requestedClass: string;
  object: object;
}

const PROBE_NAME = "classgate-doctor";

/** Valid specs by resource, so that the checks that Kubernetes runs before any webhook pass. */
export const PROBE_SPECS: Readonly<Record<string, object>> = {
  pods: PROBE_POD_SPEC,
  services: { type: "LoadBalancer", ports: [{ port: 80 }] },
  persistentvolumeclaims: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  ingresses: { rules: [{ host: `${PROBE_NAME}.invalid` }] },
  gateways: { listeners: [{ name: "http", port: 80, protocol: "HTTP" }] },
  resourceclaims: { devices: { requests: [{ name: PROBE_NAME }] } },
};

/** A Tenant that only Classgate rejects, regardless of the installed CRD and of other webhooks. */
export const INVALID_TENANT = {
  kind: "Tenant",
  metadata: {
    generateName: `${PROBE_NAME}-`,
    annotations: { "classgate.dev/classes": '{"priorityClasses": {"allowedRegex": "("}}' },
  },
  spec: { owners: [{ kind: "User", name: PROBE_NAME }] },
};

/** Yields one object that the rules deny for each of `namespaces` in which there is one. */
export function* generateProbes(
  policy: PolicyStore,
  installation: Installation,
  namespaces: readonly NamespaceEntry[],
): Generator<Probe> {
  const now = Date.now();
  for (const entry of namespaces) {
    for (const kind of policy.classKinds) {
      if (!resolveNamespace(policy, entry, kind, now).blocks.some(({ enforcement }) => enforcement === "deny"))
        continue;
      const probe = createProbe(policy, installation, entry.name, kind);
      if (probe === undefined) continue;
      yield probe;
      break;
    }
  }
}

function createProbe(
  policy: PolicyStore,
  { jobKinds }: Installation,
  namespace: string,
  classKind: ClassKind,
): Probe | undefined {
  // A valid spec is known only for built-in resources.
  const api = routedResources.find((each) => each.resource in PROBE_SPECS && getKindForResource(classKind, each));
  const kind = api && getKindForResource(classKind, api);
  if (!api || !kind) return undefined;
  const base = {
    kind: api.kind,
    metadata: { generateName: `${PROBE_NAME}-`, namespace },
    spec: PROBE_SPECS[api.resource],
  };
  const existing = policy.listClasses(kind.resource).map(({ name }) => name);
  // Kubernetes itself rejects a Pod whose spec names a class that does not exist.
  const mustExist = api.resource === "pods" && kind.enabledBy === undefined && !getDefinitionName(kind.resource);
  for (const name of mustExist ? existing : [...existing, PROBE_NAME]) {
    const object = withClass(base, kind, name);
    const { findings } = evaluateManifest(policy, { ...api, namespace, object, jobKinds });
    const denial = findings.find(({ outcome, requested }) => outcome === "refused" && requested === name);
    if (denial) return { api, namespace, origin: denial.origin, requestedClass: `${kind.kind} ${name}`, object };
  }
  return undefined;
}
