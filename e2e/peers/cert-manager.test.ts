import { X509Certificate } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  type ApiClient,
  buildClassPolicy,
  buildNamespace,
  expectSuccess,
  type Manifest,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import { type CertManagerCluster, startBesideCertManager } from "./cert-manager.ts";
import { deniedByClassgate, expectDenied } from "./denial.ts";

const API_VERSION = "cert-manager.io/v1";

let cluster: CertManagerCluster;
let admin: ApiClient;
beforeAll(async () => {
  cluster = await startBesideCertManager();
  admin = cluster.sandbox.api;
  for (const [name, audience] of Object.entries({ "tenant-ca": "tenants", "platform-ca": "platform" })) {
    const metadata = { name, labels: { audience } };
    await expectSuccess(
      admin.create({ apiVersion: API_VERSION, kind: "ClusterIssuer", metadata, spec: { selfSigned: {} } }),
    );
  }
  await expectSuccess(admin.create(buildNamespace("shop")));
  await expectSuccess(
    admin.create(
      buildClassPolicy("issuers", {
        namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "shop" } },
        customClasses: { "cluster-issuers": { matchLabels: { audience: "tenants" } } },
      }),
    ),
  );
  await waitForCacheSync(cluster.sandbox, "classpolicies", "issuers");
  await waitForCacheSync(cluster.sandbox, "customclasses_cluster-issuers", "tenant-ca");
  await waitForRoutes(cluster.sandbox);
});
afterAll(() => cluster?.stop());

const spellings = {
  "cluster-issuer": (issuer: string) => ({ "cert-manager.io/cluster-issuer": issuer }),
  "issuer-kind": (issuer: string) => ({
    "cert-manager.io/issuer": issuer,
    "cert-manager.io/issuer-kind": "ClusterIssuer",
  }),
};

function buildIngress(name: string, annotations: object): Manifest {
  return {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata: { name, namespace: "shop", annotations },
    spec: {
      defaultBackend: { service: { name: "web", port: { number: 80 } } },
      tls: [{ hosts: [`${name}.example.com`], secretName: name }],
    },
  };
}

const getSecret = (name: string) =>
  admin.get({ apiVersion: "v1", kind: "Secret", metadata: { name, namespace: "shop" } });
const getCertificate = (name: string) =>
  admin.get({ apiVersion: API_VERSION, kind: "Certificate", metadata: { name, namespace: "shop" } });

async function waitForIssuance(name: string): Promise<X509Certificate> {
  const { data } = await waitUntil(() => expectSuccess(getSecret(name)));
  return new X509Certificate(atob(data["tls.crt"]));
}

test.each(Object.entries(spellings))(
  "with the annotation %s, only an allowed issuer issues a certificate",
  async (spelling, annotate) => {
    const [denied, allowed] = [`denied-${spelling}`, `allowed-${spelling}`];
    const ingress = buildIngress(denied, annotate("platform-ca"));
    await expectDenied({ author: admin, admin }, ingress, deniedByClassgate, "platform-ca", "tenant-ca");

    await expectSuccess(admin.create(buildIngress(allowed, annotate("tenant-ca"))));
    expect((await waitForIssuance(allowed)).subjectAltName).toBe(`DNS:${allowed}.example.com`);
    expect((await getCertificate(denied)).status).toBe(404);
    expect((await getSecret(denied)).status).toBe(404);
  },
);

test("an Ingress cannot be updated to a forbidden issuer", async () => {
  const ingress = buildIngress("updated", spellings["cluster-issuer"]("tenant-ca"));
  await expectSuccess(admin.create(ingress));
  await waitForIssuance("updated");
  const patch = { metadata: { annotations: spellings["cluster-issuer"]("platform-ca") } };
  const { status, body } = await admin.patch(ingress, patch);
  expect({ status, reason: body.reason }).toEqual({ status: 403, reason: "Forbidden" });
  expect((await expectSuccess(getCertificate("updated"))).spec.issuerRef.name).toBe("tenant-ca");
});

test("a Certificate that names a forbidden issuer is denied", async () => {
  const certificate = {
    apiVersion: API_VERSION,
    kind: "Certificate",
    metadata: { name: "direct", namespace: "shop" },
    spec: {
      secretName: "direct",
      dnsNames: ["example.com"],
      issuerRef: { kind: "ClusterIssuer", name: "platform-ca" },
    },
  };
  await expectDenied({ author: admin, admin }, certificate, deniedByClassgate, "platform-ca");
});
