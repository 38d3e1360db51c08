import { type ApiClient, buildPod, createNode, createUniqueName, expectSuccess, type Json, waitUntil } from "./mod.ts";

export interface PodPlacement {
  readonly namespace: string;
  readonly priorityClassName: string;
}

/**
 * Fills a new, tainted Node with `victimCount` pods, and creates one pod that needs all of it. Returns the pods once
 * kube-scheduler has reported each victim. The victims stay Terminating, since the Node has no kubelet.
 */
export async function causePreemption(api: ApiClient, victim: PodPlacement, preemptor: PodPlacement, victimCount = 1) {
  const node = createUniqueName("node");
  await createNode(api, node, { cpu: String(victimCount) }, [{ key: node, effect: "NoSchedule" }]);
  const createPod = ({ namespace, priorityClassName }: PodPlacement, cpu: number): Promise<Json> => {
    const containers = [{ name: "app", image: "example.com/app", resources: { requests: { cpu: String(cpu) } } }];
    const tolerations = [{ key: node, operator: "Exists" }];
    return expectSuccess(api.create(buildPod(namespace, { priorityClassName, containers, tolerations })));
  };
  const victims = await Promise.all(Array.from({ length: victimCount }, () => createPod(victim, 1)));
  for (const pod of victims) await waitUntil(async () => (await expectSuccess(api.get(pod))).spec.nodeName === node);
  const preemptorPod = await createPod(preemptor, victimCount);
  const query = { fieldSelector: "reason=Preempted" };
  const events = await waitUntil(async () => {
    const { items } = await expectSuccess(api.list("v1", "Event", victim.namespace, { query }));
    const own = items.filter(({ related }: Json) => related?.uid === preemptorPod.metadata.uid);
    return own.length === victimCount && own;
  });
  return { node, victims, preemptor: preemptorPod, events };
}

/** Returns an Event about `object`, as anyone who may edit its namespace could create. */
export function buildEventAbout({ apiVersion, kind, metadata }: Json, fields: object): Json {
  const { name, namespace, uid } = metadata;
  const involvedObject = { apiVersion, kind, namespace, name, uid };
  return {
    apiVersion: "v1",
    kind: "Event",
    metadata: { generateName: "event-", namespace },
    involvedObject,
    ...fields,
  };
}
