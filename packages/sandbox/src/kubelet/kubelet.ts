import type { Json, Manifest } from "../api-client.ts";
import { isWorkload } from "../install-manifests.ts";
import type { SandboxOptions, Workload } from "../options.ts";
import { Pod, type PodOptions } from "./pod.ts";
import { PodPorts } from "./pod-ports.ts";

export interface KubeletOptions extends Pick<PodOptions, "host" | "api" | "ca" | "runtime" | "natsServer"> {
  getServerUrl(workload: Workload): string;
  options: Pick<SandboxOptions, "services" | "env" | "prefix">;
}

interface WorkloadSpec {
  stateful: boolean;
  replicas: number;
  template: Json;
}

/** Turns the chart's Deployments and its StatefulSet into pods, as their controllers and a kubelet would. */
export class Kubelet {
  readonly #options: KubeletOptions;
  readonly #ports: PodPorts;
  readonly #pods = new Map<Workload, Pod[]>();
  /** How many pods each workload has had. A Deployment's pod never gets the name or the ports of an earlier one. */
  readonly #createdCounts = new Map<Workload, number>();
  #specs = new Map<Workload, WorkloadSpec>();
  #sidecars = false;

  constructor(options: KubeletOptions) {
    this.#options = options;
    this.#ports = new PodPorts(options.host.ports);
  }

  /** The workloads of the last render. */
  get workloads(): Workload[] {
    return [...this.#specs.keys()];
  }

  /**
   * Loads a render. `sidecars` is whether pods that start from now on run their other containers too. `dist` replaces
   * the Deployments' image, and so becomes part of their templates.
   */
  async load(manifests: readonly Manifest[], { sidecars, dist }: { sidecars: boolean; dist: string }): Promise<void> {
    this.#sidecars = sidecars;
    this.#specs = new Map(
      manifests.filter(isWorkload).map(({ kind, metadata, spec }) => [
        String(metadata.name).replace("classgate-", ""),
        {
          stateful: kind === "StatefulSet",
          replicas: spec.replicas ?? 1,
          template: kind === "Deployment" ? { ...spec.template, dist } : spec.template,
        },
      ]),
    );
    // Pods name each other, so their ports must be known before the first one starts.
    for (const workload of this.workloads) await this.reserve(workload);
  }

  /** Reserves and returns the ports of each replica of `workload`. Empty if the chart does not render it. */
  async reserve(workload: Workload): Promise<readonly Record<string, number>[]> {
    const spec = this.#specs.get(workload);
    return spec ? await this.#ports.reserve(workload, spec.template, spec.replicas) : [];
  }

  listPods(workload?: Workload): readonly Pod[] {
    return workload ? (this.#pods.get(workload) ?? []) : [...this.#pods.values()].flat();
  }

  /** Adds a pod to `workload` and writes its files, without starting it. */
  async add(workload: Workload): Promise<Pod> {
    const pod = await this.#create(workload);
    await pod.prepare();
    return pod;
  }

  /** Rolls out the last render to `workloads`, by default all current and previous ones. */
  async rollOut(workloads = [...this.workloads, ...this.#pods.keys()]): Promise<void> {
    await Promise.all([...new Set(workloads)].map((workload) => this.#rollOut(workload)));
  }

  /** Applies each workload's template to its pods, and restarts, one at a time, the running ones that changed. */
  async restartChanged(): Promise<void> {
    for (const [workload, { template }] of this.#specs) await this.#updateInPlace(workload, template);
  }

  async #rollOut(workload: Workload): Promise<void> {
    const spec = this.#specs.get(workload);
    const desiredReplicas = spec && this.#isEnabled(workload) ? spec.replicas : 0;
    await Promise.all(
      this.listPods(workload)
        .slice(desiredReplicas)
        .map((pod) => this.#remove(workload, pod)),
    );
    if (!spec) return;
    const outdated = this.listPods(workload).filter((pod) => !pod.hasTemplate(spec.template));
    const added: Pod[] = [];
    while (this.listPods(workload).length < desiredReplicas) added.push(await this.#create(workload));
    const replaceOutdated = async () => {
      if (outdated.length > 0 && spec.stateful) return await this.#updateInPlace(workload, spec.template, outdated);
      // The charts' strategy: maxSurge 1, maxUnavailable 0.
      for (const old of outdated) {
        await this.#start(await this.#create(workload));
        await this.#remove(workload, old);
      }
    };
    await Promise.all([...added.map((pod) => this.#start(pod)), replaceOutdated()]);
  }

  #isEnabled(workload: Workload): boolean {
    const { services } = this.#options.options;
    const isRequired = workload === "nats" || workload === "certificates";
    return isRequired || !services || services.includes(workload) || this.listPods(workload).length > 0;
  }

  async #updateInPlace(workload: Workload, template: Json, pods = this.listPods(workload)): Promise<void> {
    for (const pod of pods) {
      if ((await pod.update(template)) && pod.replica.running) await pod.replica.restart();
    }
  }

  async #create(workload: Workload): Promise<Pod> {
    const { options, getServerUrl } = this.#options;
    const spec = this.#specs.get(workload);
    if (!spec) throw new Error(`With these values the chart has no ${workload}.`);
    const index = spec.stateful ? this.listPods(workload).length : (this.#createdCounts.get(workload) ?? 0);
    this.#createdCounts.set(workload, index + 1);
    const reserved = await this.#ports.reserve(workload, spec.template, index + 1);
    const pod = new Pod({
      ...this.#options,
      name: `${workload}-${index}`,
      server: getServerUrl(workload),
      template: spec.template,
      ports: reserved[index] ?? {},
      peerPorts: (peer, peerIndex, port) => this.#ports.find(peer, peerIndex, port),
      env: { CLASSGATE_DEBUG: "true", ...options.env?.[workload] },
      prefix: options.prefix?.[workload] ?? [],
    });
    this.#pods.set(workload, [...this.listPods(workload), pod]);
    return pod;
  }

  async #start(pod: Pod): Promise<void> {
    await pod.prepare();
    await pod.replica.start();
    if (this.#sidecars) pod.launchSidecars();
  }

  async #remove(workload: Workload, pod: Pod): Promise<void> {
    this.#pods.set(
      workload,
      this.listPods(workload).filter((other) => other !== pod),
    );
    await pod.stop();
  }
}
