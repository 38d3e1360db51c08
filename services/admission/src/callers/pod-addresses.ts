// Looks up whether a pod's status lists an address as the pod's own. A node's address does not count, though pods with
// hostNetwork list it. Neither does that of a pod in an excluded namespace, where the API server's tunnels run.

import { RequestCoalescer } from "@classgate/async";
import { type KubeClient, type KubeObject, type k8s, listPages } from "@classgate/kube";

type Pod = KubeObject<k8s.V1Pod>;

export interface PodAddressLookup {
  /** Uses a field selector, which matches only a pod's primary address. */
  hasPrimaryAddress(address: string): Promise<boolean>;
  /** Lists all pods. Concurrent calls share one list, and may wait `LIST_INTERVAL_MS` for it to start. */
  hasAddress(address: string): Promise<boolean>;
}

const LIST_INTERVAL_MS = 30_000;

/** A pod that has ended keeps its address in its status, while the network gives it to another. */
const NOT_ENDED = "status.phase!=Succeeded,status.phase!=Failed";

export function createPodAddressLookup(client: KubeClient, excludedNamespaces: readonly string[]): PodAddressLookup {
  const lists = new RequestCoalescer<Map<string, boolean>>(LIST_INTERVAL_MS);

  const addAddresses = (addresses: Map<string, boolean>, pods: readonly Pod[] | null): Map<string, boolean> => {
    for (const { metadata, spec, status } of pods ?? []) {
      // After its grace period, the pod has terminated or its node is down.
      if (Date.parse(metadata.deletionTimestamp ?? "") < Date.now()) continue;
      const isOwn = !spec?.hostNetwork && !excludedNamespaces.includes(metadata.namespace ?? "");
      for (const { ip } of status?.podIPs ?? []) addresses.set(ip, isOwn && addresses.get(ip) !== false);
    }
    return addresses;
  };

  const selectPods = async (address: string): Promise<Map<string, boolean>> => {
    // Version 0 is answered from the API server's cache. Before Kubernetes 1.31 any other reads every pod from etcd.
    const query = { fieldSelector: `status.podIP=${address},${NOT_ENDED}`, resourceVersion: "0" };
    return addAddresses(
      new Map(),
      (await client.call<{ items: Pod[] | null }>("GET", "/api/v1/pods", { query })).items,
    );
  };

  const listPods = async (): Promise<Map<string, boolean>> => {
    const addresses = new Map<string, boolean>();
    const pods = { group: "", versions: ["v1"], resource: "pods", fieldSelector: NOT_ENDED };
    for await (const { items } of listPages<Pod>(client, pods, { pageSize: 200 })) addAddresses(addresses, items);
    return addresses;
  };

  return {
    hasPrimaryAddress: async (address) => (await selectPods(address)).get(address) ?? false,
    hasAddress: async (address) => (await lists.read("pods", listPods)).get(address) ?? false,
  };
}
