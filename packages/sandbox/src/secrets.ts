import { type Credential, createCa, issueCertificate } from "@classgate/pki";
import type { Manifest } from "./api-client.ts";
import { RELEASE_NAME } from "./chart.ts";
import { issueForLoopback } from "./control-plane.ts";

export const busIdentities = ["watcher", "policy-cache", "admission", "catalog", "audit", "subscriber"] as const;
export type BusIdentity = (typeof busIdentities)[number];

/**
 * Returns the Secrets that the charts expect when certificates are `existing`. The cluster's CA signs the HTTPS
 * servers, so that its kubeconfig works with the catalog. NATS has its own CA, because the cluster's signs CSRs.
 */
export async function createCertificateSecrets(clusterCa: Credential): Promise<Manifest[]> {
  const busCa = await createCa({ commonName: "Classgate sandbox bus" });
  const createServerSecret = async (name: string, ca: Credential) =>
    buildTlsSecret(`classgate-${name}-tls`, ca, await issueForLoopback(ca, name));
  const createClientSecret = async (name: string) => {
    const options = { commonName: name, dnsNames: [`${name}.bus.classgate`], usages: ["client"] as const };
    return buildTlsSecret(`classgate-${name}-bus`, busCa, await issueCertificate(busCa, options));
  };
  return await Promise.all([
    createServerSecret("admission", clusterCa),
    createServerSecret("catalog", clusterCa),
    createServerSecret("nats", busCa),
    ...busIdentities.map(createClientSecret),
  ]);
}

function buildTlsSecret(name: string, ca: Credential, { cert, key }: Credential): Manifest {
  return {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name, namespace: RELEASE_NAME },
    data: { "ca.crt": btoa(ca.cert), "tls.crt": btoa(cert), "tls.key": btoa(key) },
  };
}
