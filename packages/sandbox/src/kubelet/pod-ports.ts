import type { Json } from "../api-client.ts";
import type { Workload } from "../options.ts";
import type { PortAllocator } from "../ports.ts";

type DeclaredPorts = readonly { name: string; containerPort: number }[];

/** The loopback ports of each pod's named ports. A pod keeps them for as long as the sandbox runs. */
export class PodPorts {
  readonly #allocator: PortAllocator;
  readonly #workloads = new Map<Workload, { declared: DeclaredPorts; pods: Record<string, number>[] }>();

  constructor(allocator: PortAllocator) {
    this.#allocator = allocator;
  }

  /** Reserves and returns the ports of a workload's first `count` pods. */
  async reserve(workload: Workload, template: Json, count: number): Promise<Record<string, number>[]> {
    const declared: DeclaredPorts = template.spec.containers[0].ports ?? [];
    const pods = this.#workloads.get(workload)?.pods ?? [];
    this.#workloads.set(workload, { declared, pods });
    while (pods.length < count) pods.push({});
    for (const ports of pods) {
      for (const { name } of declared) {
        const port = ports[name] ?? (await this.#allocator.take());
        ports[name] ??= port;
      }
    }
    return pods.slice(0, count);
  }

  /** Returns the loopback ports of `containerPort` in all pods of `workload`, or in the pod at `index`. */
  find(workload: Workload, index: number | undefined, containerPort: number): number[] {
    const { declared = [], pods = [] } = this.#workloads.get(workload) ?? {};
    const name = declared.find((port) => port.containerPort === containerPort)?.name ?? "";
    return pods.flatMap((ports, podIndex) => (index === undefined || podIndex === index ? (ports[name] ?? []) : []));
  }
}
