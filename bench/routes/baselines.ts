// The clusters without Classgate that the part `routes` compares with. Each has its own API server.

import { buildNamespace, type Manifest, startControlPlane, waitUntil } from "../../e2e/harness/mod.ts";
import { createRange } from "../../e2e/harness/range.ts";
import { createPod, waitUntilDenied } from "../cluster.ts";
import { formatNamespaceName } from "../reviews.ts";
import { createAll, podClasses } from "../servers.ts";
import { createPriorityClasses, type Probe, UNGOVERNED_NAMESPACE } from "./scenarios.ts";

const GROUP = "admissionregistration.k8s.io";
const PARAMETER_NAMESPACE = "default";
const resourceRules = [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }];
const teamRule = { allowed: "silver,gold,batch", default: "silver", priority: `${podClasses.silver}` };

interface PolicyShape {
  /** The CEL expression of the map that holds `teamRule`. */
  readonly ruleSource: string;
  readonly paramKind?: object;
  readonly bindingSpecs: readonly object[];
}

/** Returns one validating and one mutating policy, and their bindings. */
function createPolicies(mutatingVersion: string, { ruleSource, paramKind, bindingSpecs }: PolicyShape): Manifest[] {
  const name = "priority-classes";
  const common = { paramKind, matchConstraints: { resourceRules } };
  const className = "object.spec.?priorityClassName.orValue('')";
  const validations = [{ expression: `${className} in ${ruleSource}['allowed'].split(',')` }];
  const expression = `[
    JSONPatch{op: 'add', path: '/spec/priorityClassName', value: ${ruleSource}['default']},
    JSONPatch{op: 'add', path: '/spec/priority', value: int(${ruleSource}['priority'])}
  ]`;
  const mutatingSpec = {
    matchConditions: [{ name: "names-no-class", expression: `${className} == ''` }],
    mutations: [{ patchType: "JSONPatch", jsonPatch: { expression } }],
    reinvocationPolicy: "Never",
  };
  const createPolicy = (apiVersion: string, kind: string, spec: object, bindingSpec: object = {}) => [
    { apiVersion, kind, metadata: { name }, spec: { ...common, ...spec } },
    ...bindingSpecs.map((each, index) => ({
      apiVersion,
      kind: `${kind}Binding`,
      metadata: { name: `${name}-${index}` },
      spec: { policyName: name, ...bindingSpec, ...each },
    })),
  ];
  return [
    ...createPolicy(`${GROUP}/v1`, "ValidatingAdmissionPolicy", { validations }, { validationActions: ["Deny"] }),
    ...createPolicy(mutatingVersion, "MutatingAdmissionPolicy", mutatingSpec),
  ];
}

async function startBaseline(teams: readonly string[], objects: readonly Manifest[], shape?: PolicyShape) {
  const cluster = await startControlPlane();
  const { api } = cluster;
  await cluster.serveMutatingPolicies();
  const namespaces = teams.map((name) => ({
    ...buildNamespace(name),
    metadata: { name, labels: { team: name }, annotations: teamRule },
  }));
  await createAll(cluster, [
    ...createPriorityClasses(),
    buildNamespace(UNGOVERNED_NAMESPACE),
    ...namespaces,
    ...objects,
  ]);
  const probes: Probe[] = teams.map((name) => ({
    namespace: name,
    requestedClass: "gold",
    defaultClass: shape ? "silver" : "",
  }));
  if (shape) {
    const mutatingVersion = cluster.apis[0].split("/").slice(0, 2).join("/");
    await createAll(cluster, createPolicies(mutatingVersion, shape));
    const request = { api, namespace: teams.at(-1), dryRun: true };
    await waitUntil(() => createPod(request), { what: "the baseline's default" });
    await waitUntilDenied({ ...request, requestedClass: "platinum" });
  }
  return { ...cluster, probes };
}

export async function startBaselines(teamCount: number) {
  const teams = createRange(teamCount, (index) => formatNamespaceName("b", index));
  const configMaps = teams.map((name) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name, namespace: PARAMETER_NAMESPACE },
    data: teamRule,
  }));
  const [noPolicy, annotations, bindings] = await Promise.all([
    startBaseline(teams, []),
    startBaseline(teams, [], {
      ruleSource: "namespaceObject.metadata.annotations",
      bindingSpecs: [
        { matchResources: { namespaceSelector: { matchExpressions: [{ key: "team", operator: "Exists" }] } } },
      ],
    }),
    startBaseline(teams, configMaps, {
      ruleSource: "params.data",
      paramKind: { apiVersion: "v1", kind: "ConfigMap" },
      bindingSpecs: teams.map((name) => ({
        paramRef: { name, namespace: PARAMETER_NAMESPACE, parameterNotFoundAction: "Deny" },
        matchResources: { namespaceSelector: { matchLabels: { team: name } } },
      })),
    }),
  ]);
  return { noPolicy, annotations, bindings };
}

export type Baselines = Awaited<ReturnType<typeof startBaselines>>;
