/** The compact installation: every service that a decision needs in one process, on one set of watches, with no bus. */
import { admission } from "@classgate/admission";
import { createStdoutSink } from "@classgate/audit-publisher";
import { certificates, createSecretCertificateSource } from "@classgate/certificates";
import { ConfigError, type Environment } from "@classgate/config";
import { KubeClient } from "@classgate/kube";
import { startWatchPolicySource, watchSettings } from "@classgate/policy-source";
import { preemptionService } from "@classgate/preemptions";
import { quota } from "@classgate/quota-service";
import { routes } from "@classgate/routes-service";
import {
  type CertificateSource,
  createFileCertificateSource,
  httpsSettings,
  runService,
  type Service,
} from "@classgate/service-host";
import { extractTenancyDetails, tenancy } from "@classgate/tenancy";
import * as z from "zod";

const settings = {
  ...admission.settings,
  ...certificates.settings,
  ...quota.settings,
  ...preemptionService.settings,
  ...routes.settings,
  ...tenancy.settings,
  ...watchSettings,
  certificates: certificates.settings.certificates.default([]),
  tlsSecret: z.string().optional(),
  tlsCertFile: httpsSettings.tlsCertFile.optional(),
  tlsKeyFile: httpsSettings.tlsKeyFile.optional(),
};

export function main(env: Environment): Promise<void> {
  return runService({
    // It uses admission's name, so that alerts and dashboards work for both installations.
    name: admission.name,
    env,
    settings,
    async start(host) {
      const { config } = host;
      const client = KubeClient.forService(env);
      const certificate = createServingCertificateSource(host, client);
      const source = startWatchPolicySource(host, client, { details: extractTenancyDetails });
      const audit = createStdoutSink(host, admission.name);
      await Promise.all([
        config.certificates.length > 0 && host.run(certificates, { client }),
        config.preemptions && host.run(preemptionService, { client, audit }),
        host.run(routes, { client, source }),
        host.run(tenancy, { client, source }),
        host.run(quota, { client, source }),
        host.run(admission, { source, audit, certificate, createClient: () => KubeClient.forService(env) }),
      ]);
    },
  });
}

/** A process that issues its own certificate cannot wait for a volume with it, so it reads the Secret. */
function createServingCertificateSource(
  { config, log }: Service<typeof settings>,
  client: KubeClient,
): CertificateSource {
  const { namespace, tlsSecret, tlsCertFile, tlsKeyFile } = config;
  if (tlsSecret) return createSecretCertificateSource({ client, log, namespace, name: tlsSecret });
  if (tlsCertFile && tlsKeyFile) return createFileCertificateSource({ tlsCertFile, tlsKeyFile });
  throw new ConfigError("CLASSGATE_TLS_SECRET must be set, or else CLASSGATE_TLS_CERT_FILE and CLASSGATE_TLS_KEY_FILE");
}
