import { Backoff, getErrorMessage } from "@classgate/async";
import { ConfigError, setting } from "@classgate/config";
import { type LeaderTerm, startController } from "@classgate/controller";
import { type KubeClient, Reflector } from "@classgate/kube";
import type { Service, ServiceDefinition } from "@classgate/service-host";
import { Counter, Gauge } from "prom-client";
import * as z from "zod";
import { leafSchema } from "./leaf.ts";
import { type ReconcileContext, reconcileCertificates } from "./reconcile.ts";
import { readSecret } from "./secrets.ts";
import { getCaBundleState, injectCaBundle, webhookConfigurations } from "./webhooks.ts";

export { createSecretCertificateSource } from "./serving.ts";

const DAY_SECONDS = 24 * 60 * 60;
/** Each resync reads and verifies every certificate. A kubelet takes as long to refresh a Secret volume. */
const RESYNC_INTERVAL_MS = 60_000;
const RETRY_BACKOFF = new Backoff(1000, 1000);
/** Every certificate depends on the CA, so the queue has a single key. */
const KEY = "certificates";

const json = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue("must be JSON");
    return z.NEVER;
  }
});

const settings = {
  namespace: z.string(),
  certificates: json.pipe(z.array(leafSchema)),
  certificateLifetime: setting
    .seconds()
    .min(3600)
    .default(90 * DAY_SECONDS),
  authorityLifetime: setting
    .seconds()
    .min(DAY_SECONDS)
    .default(3650 * DAY_SECONDS),
  overlap: setting.seconds().min(1).default(600),
};

/** Issues and renews the installation's certificates, and injects the CA bundle into the webhooks. */
export const certificates: ServiceDefinition<typeof settings, { readonly client: KubeClient }> = {
  name: "certificates",
  settings,
  start({ service, client }) {
    const { config } = service;
    // Both overlaps of a rotation must fit into the last third of a lifetime.
    if (config.overlap * 6 > Math.min(config.certificateLifetime, config.authorityLifetime)) {
      throw new ConfigError("CLASSGATE_OVERLAP must be at most a sixth of each lifetime");
    }
    const lease = { namespace: config.namespace, name: "classgate-certificates" };
    startController(service, { client, lease, lead: createLeader(service, client) });
  },
};

/** Registers the metrics, and returns the function that runs one leader term. */
function createLeader(service: Service<typeof settings>, client: KubeClient): (term: LeaderTerm) => Promise<void> {
  const { config, log, registry } = service;
  const expiry = new Gauge({
    name: "classgate_certificate_expiry_timestamp_seconds",
    help: "When the certificate in each Secret expires.",
    labelNames: ["secret"],
    registers: [registry],
  });
  const failures = new Counter({
    name: "classgate_certificate_failures_total",
    help: "Reconciles that failed to update a certificate or a webhook.",
    registers: [registry],
  });
  const context: ReconcileContext = {
    leaves: config.certificates,
    certificateLifetimeMs: config.certificateLifetime * 1000,
    authorityLifetimeMs: config.authorityLifetime * 1000,
    overlapMs: config.overlap * 1000,
    log,
    getTime: Date.now,
    readSecret: (name) => readSecret(client, config.namespace, name),
    async injectCaBundle(caBundle) {
      await Promise.all(webhookConfigurations.map(({ path }) => injectCaBundle(client, path, caBundle)));
    },
    onExpiry: (secret, at) => expiry.set({ secret }, at / 1000),
  };

  return async (term) => {
    term.onEnd(() => expiry.reset());
    const queue = term.createQueue(KEY, {
      backoff: RETRY_BACKOFF,
      async reconcile() {
        await reconcileCertificates(context);
        queue.addAfter(KEY, Math.min(RESYNC_INTERVAL_MS, context.overlapMs / 4));
      },
      onFailure(_key, error) {
        failures.inc();
        log.warn({ reason: getErrorMessage(error) }, "cannot reconcile the certificates; retrying");
      },
    });
    queue.add(KEY);
    // A webhook without caBundle fails every call, so a change to a bundle triggers a reconcile immediately.
    const onChange = (): void => queue.add(KEY);
    await Promise.all(
      webhookConfigurations.map(({ collection }) =>
        new Reflector({ client, collection, log, project: getCaBundleState, onChange }).run(term.signal),
      ),
    );
  };
}
