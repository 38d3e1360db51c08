import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Credential } from "@classgate/pki";
import { expectSuccess, type Manifest } from "./api-client.ts";
import { startLoadBalancer } from "./balancer.ts";
import { buildCapsuleCrd } from "./capsule.ts";
import { copyChart, RELEASE_NAME, renderChart } from "./chart.ts";
import type { ControlPlane } from "./control-plane.ts";
import type { Host } from "./host.ts";
import { installManifests, isWorkload, pointWebhooksAt } from "./install-manifests.ts";
import type { Kubelet } from "./kubelet/kubelet.ts";
import type { ChartOptions, SandboxOptions, Values } from "./options.ts";
import { collectOrphanedShards } from "./orphaned-shards.ts";
import { getPackageRoot } from "./package-root.ts";
import { loopback } from "./ports.ts";
import { createCertificateSecrets } from "./secrets.ts";
import { buildSandboxValues, mergeValues, resolveRequestedValues, writeValuesFiles } from "./values.ts";
import { waitUntil } from "./wait-until.ts";

const DEFINITION_ANNOTATION = "classgate.dev/definition";

interface InstallationDependencies {
  host: Host;
  controlPlane: ControlPlane;
  kubelet: Kubelet;
  helm: string;
  authority: Credential;
  options: SandboxOptions;
}

/** The umbrella chart's release in a sandbox. */
export class Installation {
  manifests: readonly Manifest[] = [];
  /** The requested values, without the chart's defaults and the sandbox's own values. */
  values: Values = {};
  /** Whether Classgate issues its certificates. It is fixed at start-up, since an upgrade keeps the mode. */
  selfManaged = false;
  readonly #dependencies: InstallationDependencies;
  readonly #chart: string;
  #root = "";
  #prerequisites: readonly Manifest[] = [];
  #applied: readonly Manifest[] = [];
  #balancerPort: number | undefined;

  constructor(dependencies: InstallationDependencies) {
    this.#dependencies = dependencies;
    this.#chart = join(dependencies.host.dir, "chart");
  }

  /** Resolves the initial values, which the API server's flags depend on. */
  async resolveInitialValues(): Promise<void> {
    const { options } = this.#dependencies;
    await this.#resolveValues(options);
    const { certificates, compact } = this.values.global ?? {};
    const isSelfManagedByDefault = Boolean(compact || options.services?.includes("certificates"));
    this.selfManaged = certificates?.mode ? certificates.mode === "self-managed" : isSelfManagedByDefault;
  }

  /** Renders the chart and builds its prerequisites. This needs no API server. */
  async prepare(): Promise<void> {
    const { options, authority, kubelet } = this.#dependencies;
    await this.useCheckout(options.root);
    await this.#render(options);
    if ((await kubelet.reserve("admission")).length > 1) await this.#startLoadBalancer();

    const extraManifests = options.manifests ?? [];
    const capsule = buildCapsuleCrd();
    const lacksCapsule = !extraManifests.some(({ metadata }) => metadata.name === capsule.metadata.name);
    this.#prerequisites = [
      { apiVersion: "v1", kind: "Namespace", metadata: { name: RELEASE_NAME } },
      ...extraManifests,
      ...(this.values.global?.besideCapsule && lacksCapsule ? [capsule] : []),
      ...(this.selfManaged ? [] : await createCertificateSecrets(authority)),
    ];
  }

  /** Selects the checkout at `root` as the source of charts and services for the next render. */
  async useCheckout(root = getPackageRoot()): Promise<void> {
    if (root === this.#root) return;
    this.#root = root;
    await rm(this.#chart, { recursive: true, force: true });
    await copyChart("classgate", this.#chart, root);
  }

  async install(): Promise<void> {
    await installManifests(this.#dependencies.controlPlane.api, this.#prerequisites);
    await this.#apply();
  }

  /** Applies the definitions of `global.classDefinitions`, as the chart's hook would. Admission must be running. */
  async applyDefinitions(): Promise<void> {
    const { api } = this.#dependencies.controlPlane;
    for (const { metadata } of this.manifests) {
      const text = metadata.annotations?.[DEFINITION_ANNOTATION];
      if (text)
        await waitUntil(() => expectSuccess(api.apply(JSON.parse(text))), {
          what: `the definition of ${metadata.name}`,
        });
    }
  }

  async upgrade(changes: ChartOptions): Promise<void> {
    const { presets, values = {}, set } = this.#dependencies.options;
    const asked = { presets, set, ...changes, values: mergeValues(values, changes.values ?? {}) };
    await this.#resolveValues(asked);
    await this.#render(asked);
    await this.#apply();
  }

  /**
   * Starts a load balancer for admission, and returns false if one was already running. A single replica is
   * otherwise called directly, which keeps this process out of the path of its reviews.
   */
  async balanceAdmission(): Promise<boolean> {
    if (this.#balancerPort !== undefined) return false;
    await this.#startLoadBalancer();
    await this.#apply();
    return true;
  }

  async #resolveValues(asked: ChartOptions): Promise<void> {
    const { host, helm, controlPlane } = this.#dependencies;
    this.values = await resolveRequestedValues(host, helm, asked);
    if (this.values.global?.nativeDefaults === true) await controlPlane.serveMutatingPolicies();
  }

  async #render(asked: ChartOptions): Promise<void> {
    const { host, helm, kubelet, options, authority, controlPlane } = this.#dependencies;
    const charts = await readdir(join(this.#chart, "charts"));
    const sandboxValues = buildSandboxValues({
      requested: this.values,
      services: charts.filter((name) => name !== "library" && name !== "nats"),
      replicas: options.replicas,
      ca: this.selfManaged ? undefined : authority.cert,
    });
    this.manifests = await renderChart(
      helm,
      this.#chart,
      writeValuesFiles(host, asked, sandboxValues),
      asked.set,
      controlPlane,
    );
    await kubelet.load(this.manifests, { sidecars: this.selfManaged, dist: join(this.#root, "dist") });
  }

  async #apply(): Promise<void> {
    const { controlPlane, kubelet } = this.#dependencies;
    const port = this.#balancerPort ?? (await kubelet.reserve("admission"))[0]?.https;
    const next = this.manifests
      .filter((manifest) => !isWorkload(manifest))
      .map((manifest) => pointWebhooksAt(`https://${loopback}:${port}`, manifest));
    await installManifests(controlPlane.api, next, this.#applied);
    await collectOrphanedShards(controlPlane);
    this.#applied = next;
  }

  async #startLoadBalancer(): Promise<void> {
    const { host, kubelet } = this.#dependencies;
    const getEndpoints = () =>
      kubelet
        .listPods("admission")
        .flatMap(({ replica }) => (replica.running && replica.inService && replica.ports.https) || []);
    this.#balancerPort = await host.ports.take();
    host.onClose(await startLoadBalancer(this.#balancerPort, getEndpoints));
  }
}
