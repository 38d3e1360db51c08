import { classGrants, tenants } from "@classgate/policy";
import { dryRun } from "../harness/expectations.ts";
import { getChartPath, getPresetPath, runHelm } from "../harness/helm.ts";
import { buildTenant, expectSuccess, installManifests, type Json, type Manifest, waitUntil } from "../harness/mod.ts";
import { caseStubCrds } from "../harness/stub-crds.ts";
import { ClusterClient } from "./client.ts";
import { type ClusterTarget, parseImageName } from "./target.ts";

/** Long enough for an emulated node. */
export const clusterWaitOptions = { timeout: 10 * 60_000, interval: 1000 };

const isReady = ({ metadata, status }: Json): boolean =>
  !metadata.deletionTimestamp && status.conditions?.some(({ type, status }: Json) => type + status === "ReadyTrue");

/** A cluster with kubelets, and the Helm release `classgate` in it. */
export class Cluster {
  readonly target: ClusterTarget;
  api: ClusterClient;

  private constructor(target: ClusterTarget, api: ClusterClient) {
    this.target = target;
    this.api = api;
  }

  static async open(target: ClusterTarget): Promise<Cluster> {
    const cluster = new Cluster(target, await ClusterClient.from(target.kubeconfig));
    const [existingCrd] = await cluster.#listPolicyCrds();
    if (existingCrd)
      throw new Error(`The suite needs a throwaway cluster, and this one has ${existingCrd.metadata.name}.`);
    await installManifests(cluster.api, caseStubCrds);
    return cluster;
  }

  helm(args: string[], values?: object): Promise<string> {
    return runHelm([...args, "--namespace", "classgate"], { values, kubeconfig: this.target.kubeconfig });
  }

  /** Installs this checkout, or upgrades to it. */
  deploy(presets: readonly string[]): Promise<void> {
    return this.deployChart(getChartPath(), this.target.image, [this.target.values, ...presets.map(getPresetPath)]);
  }

  /** Waits until only the new pods are left, and ready. */
  async deployChart(chart: string, image: string, valueFiles: readonly (string | undefined)[]): Promise<void> {
    const flags = valueFiles.flatMap((file) => (file ? ["--values", file] : []));
    const args = ["upgrade", "--install", "classgate", chart, "--create-namespace", "--wait", "--timeout", "10m"];
    await this.helm([...args, ...flags], {
      global: { image: parseImageName(image) },
      // Serves the policy cache's entries.
      admission: { extraEnv: [{ name: "CLASSGATE_DEBUG", value: "true" }] },
    });
    await this.waitUntilAllReady();
    // The Service's endpoints lag behind the pods' readiness.
    await waitUntil(() => expectSuccess(this.api.create(buildTenant("probe"), dryRun)), clusterWaitOptions);
  }

  /** Returns the objects of `kind` in the release's namespace. */
  async listObjects(apiVersion: string, kind: string, query: Record<string, string> = {}): Promise<Manifest[]> {
    const { items } = await expectSuccess(this.api.list(apiVersion, kind, "classgate", { query }));
    return items.map((item: Json) => ({ apiVersion, kind, ...item }));
  }

  /** Returns the pods of `component`, or of all components. */
  listPods(component?: string): Promise<Manifest[]> {
    const requirement = component ? `=${component}` : " notin (test,uninstall)";
    return this.listObjects("v1", "Pod", { labelSelector: `app.kubernetes.io/component${requirement}` });
  }

  listNodes(): Promise<Manifest[]> {
    return this.listObjects("v1", "Node");
  }

  async waitUntilAllReady(): Promise<void> {
    const check = async () => {
      const waiting = (await this.listPods()).filter((pod) => !isReady(pod));
      if (waiting.length > 0) throw new Error(waiting.map(({ metadata }) => metadata.name).join(", "));
    };
    await waitUntil(check, { ...clusterWaitOptions, what: "every pod to be ready" });
  }

  /** Waits until the entry passes `check` in the policy cache of every admission pod. */
  readonly settled = async (resource: string, name: string, check: (entry: Json) => boolean): Promise<void> => {
    for (const { metadata } of await this.listPods("admission")) {
      const path = `/api/v1/namespaces/classgate/pods/${metadata.name}:8080/proxy/policy/${resource}/${name}`;
      await waitUntil(async () => check(await expectSuccess(this.api.request("GET", path))), { interval: 200 });
    }
  };

  async waitUntilRunning(pod: Manifest): Promise<void> {
    const what = `pod ${pod.metadata.name} to run`;
    await waitUntil(async () => isReady(await expectSuccess(this.api.get(pod))) === true, {
      ...clusterWaitOptions,
      what,
    });
  }

  /** Retries deleting `objects` until none exists. One deletion may depend on another. */
  async remove(objects: readonly Manifest[]): Promise<void> {
    let remaining = objects;
    const attempt = async () => {
      const stillPresent = [];
      for (const object of remaining) if ((await this.api.delete(object)).status !== 404) stillPresent.push(object);
      remaining = stillPresent;
      if (remaining.length > 0)
        throw new Error(remaining.map(({ kind, metadata }) => `${kind} ${metadata.name}`).join(", "));
    };
    await waitUntil(attempt, { ...clusterWaitOptions, what: "the objects to be deleted" });
  }

  /** Deletes what the tests have created, the newest first. */
  removeCreatedObjects(): Promise<void> {
    return this.remove(this.api.createdObjects.splice(0).reverse());
  }

  async reboot(): Promise<void> {
    await this.target.reboot();
    const { createdObjects: made } = this.api;
    this.api.close();
    this.api = await ClusterClient.from(this.target.kubeconfig);
    this.api.createdObjects.push(...made);
  }

  /** Uninstalls the release, and deletes the objects that an uninstall keeps. */
  async reset(): Promise<void> {
    await this.helm(["uninstall", "classgate", "--no-hooks", "--ignore-not-found"]);
    await this.removeCreatedObjects();
    await this.remove([{ apiVersion: "v1", kind: "Namespace", metadata: { name: "classgate" } }]);
    await this.remove(await this.#listPolicyCrds());
  }

  async #listPolicyCrds(): Promise<Manifest[]> {
    const crds = await this.listObjects("apiextensions.k8s.io/v1", "CustomResourceDefinition");
    return crds.filter(({ spec }) => [tenants.group, classGrants.group].includes(spec.group));
  }
}
