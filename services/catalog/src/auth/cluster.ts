import type { X509Certificate } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { TLSSocket } from "node:tls";
import { getErrorMessage } from "@classgate/async";
import { type KubeClient, type KubeObject, type k8s, Reflector } from "@classgate/kube";
import type { Service } from "@classgate/service-host";
import { Counter } from "prom-client";
import { StatusError } from "../status.ts";
import { createCertificateAuthenticator, parseCaBundle } from "./certificates.ts";
import { createTokenAuthenticator } from "./tokens.ts";
import type { User } from "./user.ts";

export interface Authenticator {
  /** Returns the cluster's client CAs, as PEM. */
  getCaBundle(): string;
  /** Throws a 401 for an unauthenticated caller. */
  authenticate(request: IncomingMessage): Promise<User>;
}

const REVIEW_TIMEOUT_MS = 5000;

/** Returns an authenticator that works like the API server's: by its client CAs, or else by a TokenReview. */
export async function createClusterAuthenticator(service: Service, client: KubeClient): Promise<Authenticator> {
  const trustedCas = await watchClientCas(service, client);
  const reviews = new Counter({
    name: "classgate_catalog_token_reviews_total",
    help: "TokenReviews sent to the API server, by result: accepted, rejected or failed.",
    labelNames: ["result"],
    registers: [service.registry],
  });
  const authenticateCertificate = createCertificateAuthenticator(trustedCas);
  const authenticateToken = createTokenAuthenticator({
    async review(token) {
      let result = "failed";
      try {
        const { status } = await client.call<k8s.V1TokenReview>("POST", "/apis/authentication.k8s.io/v1/tokenreviews", {
          body: { spec: { token } },
          timeoutMs: REVIEW_TIMEOUT_MS,
        });
        const { username, groups = [] } = (status?.authenticated && status.user) || {};
        result = username ? "accepted" : "rejected";
        return username ? { username, groups } : undefined;
      } finally {
        reviews.inc({ result });
      }
    },
  });
  return {
    getCaBundle: () => trustedCas().join("\n"),
    async authenticate({ socket, headers }) {
      const certificateResult = authenticateCertificate(socket as TLSSocket);
      if (typeof certificateResult === "object") return certificateResult;
      const token = /^bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
      const user = token && (await authenticateToken(token));
      if (user) return user;
      const problem = certificateResult && `the client certificate ${certificateResult}`;
      throw new StatusError(401, problem ?? "a valid bearer token or client certificate is required");
    },
  };
}

async function watchClientCas(service: Service, client: KubeClient): Promise<() => readonly X509Certificate[]> {
  const { log } = service;
  let trustedCas: readonly X509Certificate[] = [];
  const reflector = new Reflector<KubeObject<k8s.V1ConfigMap>, string | undefined>({
    client,
    log,
    collection: {
      group: "",
      versions: ["v1"],
      resource: "configmaps",
      namespace: "kube-system",
      fieldSelector: "metadata.name=extension-apiserver-authentication",
    },
    project: ({ data }) => data?.["client-ca-file"],
    onChange(_key, pem = "") {
      try {
        trustedCas = parseCaBundle(pem);
        log.info({ count: trustedCas.length }, "loaded the client CAs");
      } catch (err) {
        log.warn({ reason: getErrorMessage(err) }, "keeping the previous client CAs");
      }
    },
  });
  service.spawn((signal) => reflector.run(signal));
  await reflector.synced;
  return () => trustedCas;
}
