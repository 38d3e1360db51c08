// Fetches all that the tests run, since their network namespace reaches nothing.
import { findPeer, findPrograms } from "../harness/mod.ts";
import { findCertManager } from "./cert-manager.ts";

await findPrograms(["etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "helm", "nats-server"]);
await findPeer("capsule");
await findPeer("kueue");
await findCertManager();
