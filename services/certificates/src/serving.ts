import { getErrorMessage, getRetryAfterMs, retry, sleep } from "@classgate/async";
import type { KubeClient } from "@classgate/kube";
import type { CertificateSource, Logger } from "@classgate/service-host";
import { readSecret } from "./secrets.ts";

/** A kubelet takes up to a minute to refresh a volume, so a rotation's overlap allows for much more than this. */
const REFRESH_INTERVAL_MS = 5000;

interface SecretOptions {
  readonly client: KubeClient;
  readonly log: Logger;
  readonly namespace: string;
  readonly name: string;
}

/** Returns a source that reads the Secret `name` from the API server. Its first call waits until the Secret is populated. */
export function createSecretCertificateSource({ client, log, namespace, name }: SecretOptions): CertificateSource {
  const readKeyPair: CertificateSource = async (signal) => {
    const { "tls.crt": cert, "tls.key": key } = (await readSecret(client, namespace, name, signal)).files;
    if (cert && key) return { cert, key };
    throw new Error(`Secret ${namespace}/${name} has no tls.crt or tls.key yet`);
  };

  let isPopulated = false;
  return async (signal) => {
    if (isPopulated) return sleep(REFRESH_INTERVAL_MS, signal).then(() => readKeyPair(signal));
    const pair = await retry(() => readKeyPair(), {
      minTimeout: 100,
      maxTimeout: 1000,
      onFailedAttempt({ error, retriesConsumed }) {
        if (retriesConsumed % 30 === 0) log.info({ reason: getErrorMessage(error) }, "waiting for the certificate");
        return sleep(getRetryAfterMs(error));
      },
    });
    isPopulated = true;
    return pair;
  };
}
