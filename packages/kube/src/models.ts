/** The Kubernetes client library's model types, as the API server sends them. */
import type * as k8s from "@kubernetes/client-node";

/** The JSON form of the model `T`: the library converts timestamps to `Date`, and `KubeClient` does not. */
type Json<T> = T extends Date ? string : T extends object ? { [K in keyof T]: Json<T[K]> } : T;

/** A stored object of the model `T`, which always has a name. */
export type KubeObject<T = unknown> = Json<T> & {
  apiVersion?: string;
  kind?: string;
  metadata: Json<k8s.V1ObjectMeta> & { name: string };
};

export type { k8s };
