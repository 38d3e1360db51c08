import { loadKubeconfigConnection } from "@classgate/kube";
import { ApiClient, type ApiResponse, expectSuccess, type Manifest } from "../harness/mod.ts";

/** A client for a cluster that outlives each test. */
export class ClusterClient extends ApiClient {
  /** The cluster-scoped objects that it has created. */
  readonly createdObjects: Manifest[] = [];

  static async from(kubeconfig: string): Promise<ClusterClient> {
    // With an empty `env`, a kubeconfig that names no context cannot fall back to the in-cluster configuration.
    const { server, credentials } = loadKubeconfigConnection({ kubeconfig, env: {} });
    return new ClusterClient({ server, ...(await credentials()) });
  }

  /** Also creates the cases' ServiceAccounts in a new namespace, so that it accepts pods immediately. */
  override async create(object: Manifest, options?: Parameters<ApiClient["create"]>[1]): Promise<ApiResponse> {
    const response = await super.create(object, options);
    if (!response.ok || object.metadata.namespace) return response;
    this.createdObjects.push(response.body);
    for (const name of object.kind === "Namespace" ? ["default", "checkout"] : []) {
      const metadata = { name, namespace: response.body.metadata.name };
      await expectSuccess(this.apply({ apiVersion: "v1", kind: "ServiceAccount", metadata }));
    }
    return response;
  }
}
